"""What the tests of the conformance kit share."""

import json
import shlex
import sys
from functools import cache
from pathlib import Path

import pytest

from tokenmirror.conformance.inputs.ids import groups_of
from tokenmirror.conformance.judge import Judge
from tokenmirror.conformance.search import check
from tokenmirror.conformance.settings import Settings
from tokenmirror.reference.algorithms.byte_alphabet import ALPHABET


def write_model(folder, merges=()):
    """Write a byte-level model in which a byte's id is its value."""
    pieces = [*ALPHABET, *(merge.replace(" ", "") for merge in merges)]
    folder.mkdir(exist_ok=True)
    (folder / "vocab.json").write_bytes(json.dumps({p: i for i, p in enumerate(pieces)}).encode())
    (folder / "merges.txt").write_bytes("\n".join(["#version: 0.2", *merges, ""]).encode())
    return folder


def utf8(text):
    """The right ids for a model with no merges."""
    return list(text.encode())


def byte_program(*habit):
    program = Path(__file__).with_name("byte_program.py")
    return "cmd:" + shlex.join([sys.executable, "-IS", str(program), *habit])


def search(against, model, **options):
    """A count of inputs and no limit on time, so that the machine's speed plays no part."""
    options = {"inputs": 400, "timeout": 60} | options
    return check(Settings(against=against, model=model, **options))


def found(result):
    return [(f.fault.stage, f.fault.problem, f.mismatch.text) for f in result.findings]


@cache
def _remembering_judge(model, **options):
    judge = Judge(model, **options)
    judge.ids, judge.spans = cache(judge.ids), cache(judge.spans)
    decoded = cache(judge.decoded)
    judge.decoded = lambda ids: decoded(tuple(ids))
    return judge


_remembered_groups = cache(groups_of)


def keep_judges(monkeypatch):
    """Searches of one model try the same texts, so the reference need answer only once."""
    monkeypatch.setattr("tokenmirror.conformance.search.Judge", _remembering_judge)
    monkeypatch.setattr("tokenmirror.conformance.search.groups_of", _remembered_groups)


@pytest.fixture
def one_judge_a_model(monkeypatch):
    keep_judges(monkeypatch)
