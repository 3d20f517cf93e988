"""The bit masks of the cl100k splitter against the reference, on the places that they doubt."""

import random

import pytest

from tokenmirror.fast.engine import CEngine
from tokenmirror.fast.stages.splits.shortcuts import ANY_NUMBER, LikeCl100k, shortcut_for
from tokenmirror.reference.patterns import Pattern
from tokenmirror.reference.pipeline import Entry, Pipeline, Segment
from tokenmirror.reference.pipeline.models import Fallback, WordPieceModel
from tokenmirror.reference.pipeline.pre_tokenizers import Split, patterns, pre_tokenize

FRAGMENTS = [
    *"aZ 1\n\r\t'/!", *"éЖʰǅ中龍𐐀あ", *"・\u3040\u3099\u9fa6\x01\u200b",
    *"\u0301\u3000\xa0\x85²١，🦊",
    "'s", "'LL", "'ſ", "  ", "word", "12345",
]  # fmt: skip
ENDS_OF_HAN = "\u4dbf\u4dc0\u4dff\u4e00\u9f7f\u9f80\u9fa5\u9fa6"
LETTERS = sorted(set("".join(FRAGMENTS) + ENDS_OF_HAN))
# Each character is one piece at the start of a word and another within it, so every start shows.
PIECES = ["?", *LETTERS, *(f"##{letter}" for letter in LETTERS)]
MODEL = WordPieceModel({p: id_ for id_, p in enumerate(PIECES)}, fallback=Fallback(Entry("?", 0)))
VARIANTS = [
    LikeCl100k(3),
    LikeCl100k(1, with_marks=True),
    LikeCl100k(2, whole_at_end=True),
    LikeCl100k(ANY_NUMBER),
    LikeCl100k(3, by_case=True, contractions=True),
    LikeCl100k(1, by_case=True),
]


def random_texts(count):
    """Each has a few kinds of fragment, and some reach across a block's or a window's end."""
    chance = random.Random(0)
    for _ in range(count):
        kinds = chance.sample(FRAGMENTS, chance.randint(2, 7))
        before = chance.choice(kinds) * 5000
        length = chance.choice([0] * 9 + [55] * 9 + [4085]) + chance.randrange(9)
        filler = before.encode()[:length].decode(errors="ignore")
        yield filler + "".join(chance.choices(kinds, k=chance.randint(1, 30)))


SPLITS = {str(variant): (Split(variant.pattern),) for variant in VARIANTS} | {
    "DeepSeek": tuple(Split(Pattern(source)) for source in patterns.DEEPSEEK),
    "DeepSeek as run": tuple(Split(Pattern(source)) for source in patterns.DEEPSEEK_AS_RUN),
}


def check(splits, texts):
    assert shortcut_for(splits).name == "cl100k"
    engine = CEngine(Pipeline(pre_tokenizers=splits, model=MODEL))
    for text in texts:
        marked = "".join(p[2:] if p.startswith("##") else "|" + p for p in engine.pieces(text))
        assert marked.split("|")[1:] == [w.text for w in pre_tokenize([Segment(text)], splits)]


@pytest.mark.parametrize("name", SPLITS)
def test_the_words_are_the_patterns(name, cpu_path):
    check(SPLITS[name], random_texts(400))


@pytest.mark.parametrize("name", SPLITS)
def test_the_ends_of_the_range_that_needs_no_look_up(name, cpu_path):
    """Also where a block ends within the character."""
    places = 0, 61, 62, 63
    check(SPLITS[name], ("a" * n + f"{end}中{end}!" for end in ENDS_OF_HAN for n in places))
