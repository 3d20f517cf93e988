"""A port of any tokenizer.json, in which any faults can be planted together.

Run this file to try every pair with the kit's own inputs alone, which takes some minutes.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from pathlib import Path

import hf_files
import pytest
from kit import keep_judges, search

from tokenmirror import reference
from tokenmirror.conformance.baseline.record import baseline_of
from tokenmirror.conformance.reports.text import full_title
from tokenmirror.fast.engine import CEngine
from tokenmirror.reference.patterns import Pattern
from tokenmirror.reference.pipeline import Entry, Template
from tokenmirror.reference.pipeline.pre_tokenizers import Split
from tokenmirror.reference.tokenizer import pipeline_of


@dataclass(frozen=True)
class Planted:
    stage: str
    """The one that the kit must name."""
    trigger: str
    """A text that shows it."""
    pipeline: Callable | None = None
    text: Callable = lambda text: text
    ids: Callable = lambda ids: ids
    parses_special: bool = False
    given_ids: Callable = lambda ids, pipeline: ids
    decoded: Callable = lambda text: text
    spans: Callable = lambda spans, text: spans


def _refuse(text):
    if "1." in text:
        raise ValueError("not a number")
    return text


def _refuse_ids(ids, pipeline):
    if any("." in pipeline.piece_of[id_] for id_ in ids):
        raise KeyError("no such piece")
    return ids


def _in_bytes(spans, text):
    return [[len(text[:place].encode()) for place in span] for span in spans]


def _digits_short(spans, text):
    return [(start, end - (start < end and text[end - 1] in "0123456789")) for start, end in spans]


def _without_last(pipeline):
    before, after = pipeline.template.before, pipeline.template.after
    return replace(
        pipeline, template=Template(before, after[:-1]) if after else Template(before[:-1])
    )


def _with_another_first(pipeline):
    entry = Entry("<z>", pipeline.special_tokens["<z>"])
    before = entry, *pipeline.template.before
    return replace(pipeline, template=Template(before, pipeline.template.after))


def _splitting(pattern):
    def plant(pipeline):
        stages = list(pipeline.pre_tokenizers)
        stages.insert(1 + max(i for i, s in enumerate(stages) if type(s) is Split), Split(pattern))
        return replace(pipeline, pre_tokenizers=tuple(stages))

    return plant


def _with_model(**changes):
    return lambda pipeline: replace(pipeline, model=replace(pipeline.model, **changes))


def _without_merge(pipeline):
    model = pipeline.model
    merges = {pair: rank for pair, rank in model.ranks.items() if pair != ("h", "e")}
    return _with_model(merges=merges)(pipeline)


def _without_piece(pipeline):
    scores = list(pipeline.model.scores)
    scores[pipeline.model.vocab["▁the"]] = -1000.0
    return _with_model(scores=scores)(pipeline)


ON_ALL = {
    "reads S as s": Planted("normalize", "S", text=lambda text: text.replace("S", "s")),
    "drops 中": Planted("normalize", "中", text=lambda text: text.replace("中", "")),
    "doubles a lone id": Planted("merge", "a", ids=lambda ids: ids * (1 + (len(ids) == 1))),
    "raises on a number": Planted("encode", "1.", text=_refuse),
    "always reads special tokens": Planted("split", "<z>", parses_special=True),
    "leaves out the template's last": Planted("template", "", pipeline=_without_last),
    "adds a token to the template": Planted("template", "", pipeline=_with_another_first),
    "decoding drops w": Planted("decode", "w", decoded=lambda text: text.replace("w", "")),
    "decoding raises on a point": Planted("decode", ".", given_ids=_refuse_ids),
    "spans of digits end early": Planted("spans", "0", spans=_digits_short),
    "spans count bytes": Planted("spans", "é", spans=_in_bytes),
}
FAULTS = {
    "bpe": {
        **ON_ALL,
        "digits one by one": Planted("split", "20", pipeline=_splitting(Pattern("[0-9]"))),
        "a merge lost": Planted("merge", "he", pipeline=_without_merge),
    },
    "wordpiece": {
        **ON_ALL,
        "words of at most 20": Planted("merge", "a" * 21, pipeline=_with_model(longest_word=20)),
    },
    "unigram": {
        **ON_ALL,
        "a piece lost": Planted("merge", "the", pipeline=_without_piece),
    },
}
SHAPES = {"bpe": "o200k", "wordpiece": "bert-cased", "unigram": "t5"}


def save_model(algorithm, folder):
    fields = hf_files.SHAPES[SHAPES[algorithm]]()
    fields["added_tokens"].append(hf_files.token("<z>", "special"))
    if algorithm == "bpe":
        fields["post_processor"] = hf_files.template([len(fields["model"]["vocab"])])
    return hf_files.save(fields, folder)


@cache
def _right(model):
    return pipeline_of(reference.load(model))


@cache
def _engine(model, *changes):
    pipeline = _right(model)
    for change in changes:
        pipeline = change(pipeline)
    engine = CEngine(pipeline)
    engine.spans("a", False, True)  # what is built on first use would be built again in each fork
    engine.decode([0])
    return engine


class Port:
    """It adds the template, so check it with `add_special`."""

    def __init__(self, model, *faults):
        self.faults = faults
        self.engine = _engine(model, *(fault.pipeline for fault in faults if fault.pipeline))
        self.parses_special = any(fault.parses_special for fault in faults)

    def encode(self, text):
        ids = self.engine.encode(self.through("text", text), self.parses_special)
        sides = self.engine.pipeline.template.before, self.engine.pipeline.template.after
        before, after = ([entry.id for entry in side] for side in sides)
        return [*before, *self.through("ids", ids), *after]

    def decode(self, ids):
        ids = self.through("given_ids", ids, self.engine.pipeline)
        return self.through("decoded", self.engine.decode(ids))

    def spans(self, text):
        return self.through("spans", self.engine.spans(text, self.parses_special, True), text)

    def through(self, step, value, *context):
        for fault in self.faults:
            value = getattr(fault, step)(value, *context)
        return value


def titles(findings):
    return {full_title(finding.fault) for finding in findings}


def _try_every_pair(algorithm, folder, inputs, part):
    model, faults = save_model(algorithm, folder), FAULTS[algorithm]
    options, alone, failed = {"add_special": True, "inputs": inputs}, {}, 0
    for name, fault in faults.items():
        result = search(Port(model, fault), model, writes_baseline=True, **options)
        (folder / name).write_text(baseline_of(result))
        alone[name] = titles(result.accepted)
        print(f"{algorithm}, {name}: {sorted(alone[name])}")
        failed += [finding.fault.stage for finding in result.accepted] != [fault.stage]
    pairs = list(combinations(faults, 2))[part]
    for pair in pairs:
        port = Port(model, *map(faults.get, pair))
        found = titles(search(port, model, **options).findings)
        wanted = alone[pair[0]] | alone[pair[1]]
        if found != wanted:
            print(f"{pair}: missed {sorted(wanted - found)}, also {sorted(found - wanted)}")
        failed += bool(wanted - found)
        for known, other in pair, pair[::-1]:
            new = titles(search(port, model, baseline=folder / known, **options).findings)
            if not alone[other] <= new:
                print(f"{pair}: the baseline of the one hides {other}")
                failed += 1
    print(f"{algorithm}: {len(pairs)} pairs tried")
    return failed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--algorithm", action="append", choices=FAULTS, help="only this one")
    parser.add_argument("--inputs", type=int, default=1200, help="for each check")
    parser.add_argument(
        "--part", type=int, nargs=2, default=(1, 1), metavar=("K", "N"), help="of the pairs"
    )
    args = parser.parse_args()
    part = slice(args.part[0] - 1, None, args.part[1])
    with tempfile.TemporaryDirectory() as place, pytest.MonkeyPatch.context() as patch:
        failures = 0
        keep_judges(patch)
        for algorithm in args.algorithm or FAULTS:
            (folder := Path(place, algorithm)).mkdir()
            failures += _try_every_pair(algorithm, folder, args.inputs, part)
    print(f"{failures} failures")
    sys.exit(bool(failures))
