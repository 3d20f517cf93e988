"""What only the normalizers' C twins do: skip through text, and stand beside stages in Python."""

import random
from dataclasses import dataclass
from dataclasses import replace as with_changes

import pytest
from hf_files import bert_normalizer, part, replace, save
from unicode_probes import FORMS, normalizing, oracle_of

from tokenmirror import fast, reference
from tokenmirror.fast.engine import CEngine
from tokenmirror.fast.stages.normalizers import compile_normalizers
from tokenmirror.reference.pipeline.normalizers import Normalizer
from tokenmirror.reference.tokenizer import pipeline_of

SCANNING = {name: part(name) for name in (*FORMS, "Lowercase", "StripAccents", "Nmt")}
SCANNING["BertNormalizer"] = bert_normalizer()
CHANGED = ["É", "e\u0301", "\u0301\u0323", "Я", "，", "\u1100\u1161", "\0", "\x7f", "\U0001d15e"]


@pytest.mark.parametrize("name", SCANNING)
def test_a_change_is_found_at_any_place_in_a_block_of_bytes(name, tmp_path):
    fields = normalizing(SCANNING[name])
    tokenizer, oracle = fast.load(save(fields, tmp_path)), oracle_of(fields)
    chance = random.Random(0)
    for place in range(140):
        for filler in "a", "я", "中", "한", "🦊":
            fillers, rest = divmod(place, len(filler.encode()))
            before = "." * rest + filler * fillers
            text = before + chance.choice(CHANGED) + filler * chance.choice([0, 1, 70])
            assert tokenizer.encode(text) == oracle(text), ascii(text)


@dataclass(frozen=True)
class WithoutTwin(Normalizer):
    stage: Normalizer

    def edits(self, text):
        return self.stage.edits(text)


FILLS_AN_EMPTY_TEXT = replace("É*", "X", "Regex")


@pytest.mark.parametrize(
    ("middle", "last", "chain"),
    [
        (replace("É", "XY"), part("Lowercase"), ["strip", "callback", "characters"]),
        (replace("É", ""), part("Lowercase"), ["strip", "callback", "characters"]),
        (FILLS_AN_EMPTY_TEXT, part("Lowercase"), ["callback", "characters"]),
        (replace("É", ""), FILLS_AN_EMPTY_TEXT, ["callback"]),
    ],
)
def test_only_a_stage_without_a_twin_runs_in_python_if_that_is_exact(middle, last, chain, tmp_path):
    fields = normalizing(part("Strip", strip_left=True, strip_right=True), middle, last)
    pipeline, oracle = pipeline_of(reference.load(save(fields, tmp_path))), oracle_of(fields)
    first, second, third = pipeline.normalizers
    stages = first, WithoutTwin(second), third
    assert [stage.name for stage in compile_normalizers(stages)] == chain
    with pytest.warns(RuntimeWarning, match="no twin in C"):
        engine = CEngine(with_changes(pipeline, normalizers=stages))
    for text in "", " ", "É", " aÉÉB ":
        assert engine.encode(text) == oracle(text)
