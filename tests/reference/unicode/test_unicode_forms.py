"""The normalization forms of both halves against `tokenizers`, on characters that interact."""

import random
import unicodedata
from dataclasses import replace
from functools import cache

import pytest
import regex
from hf_files import part, save
from unicode_probes import EVERY_CHARACTER, FORMS, normalizing, oracle_of

from tokenmirror import fast, reference
from tokenmirror.fast.engine import CEngine
from tokenmirror.reference.algorithms.unicode_forms import changes
from tokenmirror.reference.pipeline.normalizers import UnicodeForm
from tokenmirror.reference.tokenizer import pipeline_of
from tokenmirror.reference.unicode.forms import Form

FIRST_PLANES = EVERY_CHARACTER[:0x20000]
JAMO = "\u10ff\u1100\u1112\u1113\u1160\u1161\u1175\u1176\u11a7\u11a8\u11c2\u11c3가각히힣\ud7a4ㄱㅏ"
# Vowel signs of Unicode 16 that compose in chains, though they are starters.
CHAINS = [*range(0x1611E, 0x1612A), *range(0x16D63, 0x16D6B), 0x1138B, 0x113C2, 0x113C5, 0x113C9]


@cache
def tangled_texts():
    """Return each decomposition, with marks, jamo and the parts of others put into it."""
    chance = random.Random(0)
    marks = regex.findall(r"\P{ccc=0}", FIRST_PLANES)
    listed = regex.findall(r"(?![가-힣])\P{NFKD_QC=Y}", FIRST_PLANES)
    texts = [f"a{mark}\u0323\u0301{mark}" for mark in marks]
    for character in listed:
        parts = unicodedata.normalize("NFKD", character)
        kinds = marks, JAMO, parts, listed, "\u0301\u0323\u0344\u0f73"
        text = [character, *parts]
        for _ in range(chance.randrange(4)):
            text.insert(chance.randint(0, len(text)), chance.choice(chance.choice(kinds)))
        texts.append("".join(text))
    for alphabet in JAMO, list(map(chr, CHAINS)):
        texts += ("".join(chance.choices(alphabet, k=5)) for _ in range(1000))
    return texts


@pytest.mark.parametrize("name", FORMS)
def test_a_form_orders_and_composes_as_in_tokenizers(name, half, tmp_path):
    fields = normalizing(part(name))
    tokenizer, oracle = half.load(save(fields, tmp_path)), oracle_of(fields)
    for text in tangled_texts()[:: 1 if half is fast else 5]:
        assert tokenizer.encode(text) == oracle(text), ascii(text)


@pytest.mark.transformers
@pytest.mark.torch
@pytest.mark.parametrize("name", FORMS)
def test_version_9_is_that_of_the_tokenizers_under_transformers(name, tmp_path):
    from tokenizers import normalizers

    oracle, stage = getattr(normalizers, name)().normalize_str, UnicodeForm(name, version=9)
    pipeline = pipeline_of(reference.load(save(normalizing(), tmp_path)))
    in_c = CEngine(replace(pipeline, normalizers=(stage,)))
    for text in tangled_texts():
        assert stage.normalize(text) == bytes(in_c.encode(text)).decode() == oracle(text)
    text = "".join(f"{c}\u0301{c}\u0323" for c in FIRST_PLANES)
    assert in_c.encode(text) == list(oracle(text).encode())


@pytest.mark.parametrize("name", FORMS)
def test_a_long_run_of_marks_is_sorted_stably(name, half, tmp_path):
    text = "e" + "".join(random.Random(0).choices("\u0301\u0302\u0323\u0327", k=3000)) + "\u1161"
    tokenizer = half.load(save(normalizing(part(name)), tmp_path))
    assert tokenizer.encode(text) == list(unicodedata.normalize(name, text).encode())


def test_a_change_takes_in_no_more_than_it_must():
    text = "a\u0301\ufb01\u1100\u1161\u1161x\u0301"
    assert list(changes(text, Form("NFKC"))) == [(0, 2, "á"), (2, 3, "fi"), (3, 5, "가")]
