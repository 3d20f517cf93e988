"""The fuzz target for the pattern engine: made-up patterns, whole or with damaged tables."""

import contextlib
import gc
from itertools import count
from operator import methodcaller
from random import Random
from unittest.mock import patch

from random_patterns import ALPHABET, REAL_PATTERNS, random_pattern

from tokenmirror.fast import core
from tokenmirror.fast.engine import CEngine
from tokenmirror.reference.engine import Engine
from tokenmirror.reference.patterns import Pattern
from tokenmirror.reference.pipeline import Entry, Pipeline
from tokenmirror.reference.pipeline.models import BpeModel, Fallback
from tokenmirror.reference.pipeline.normalizers import ReplacePattern
from tokenmirror.reference.pipeline.pre_tokenizers import FixedLength, Split, UnicodeScripts
from tokenmirror.reference.pipeline.pre_tokenizers.behaviors import BEHAVIORS

from .comparing import same

LETTERS = sorted(set(ALPHABET))
# Nearly any two letters merge, so a wrong cut changes the ids. C may cut between the others.
PAIRS = [(a, b) for a in LETTERS for b in LETTERS if b != "中"]
PIECES = ["?", *LETTERS, *map("".join, PAIRS)]
MODEL = BpeModel(
    {piece: id_ for id_, piece in enumerate(PIECES)},
    {pair: rank for rank, pair in enumerate(PAIRS)},
    fallback=Fallback(Entry("?", 0)),
)
SHORT_PATTERNS = [source for source in REAL_PATTERNS if len(source) < 50 and "510" not in source]
OTHER_SPLITTERS = [UnicodeScripts(), FixedLength(1), FixedLength(3)]


def patterns(_folder):
    from .counters import alive  # which only a test build has

    before = alive.value

    def run(choices):
        choices.pick([_whole, _whole, _damaged])(choices)
        if alive.value != before:
            gc.collect()
        assert alive.value == before, "the core has leaked"

    return run


def _pattern(choices):
    """Its text is damaged now and then, which the parser must refuse or understand."""
    source = random_pattern(Random(choices.take(3)), choices.below(3))
    source = source if choices.below(4) else choices.pick(SHORT_PATTERNS)
    if not choices.below(4):
        source = choices.damaged(source.encode()).decode(errors="ignore")
    pattern = Pattern(source, choices.pick(["oniguruma", "fancy_regex"]))
    try:
        pattern.check()
    except ValueError:
        return Pattern("")
    return pattern


def _pipeline(choices):
    def splitter():
        if choices.below(8) == 7:
            return choices.pick(OTHER_SPLITTERS)
        return Split(_pattern(choices), choices.pick(BEHAVIORS), choices.flag())

    def replacing():
        return ReplacePattern(_pattern(choices), choices.pick(["", "a", "中 "]))

    return Pipeline(
        normalizers=tuple(choices.several(replacing, 1)),
        pre_tokenizers=(splitter(), *choices.several(splitter, 2)),
        model=MODEL,
    )


def _whole(choices):
    pipeline = _pipeline(choices)
    pair = Engine(pipeline), CEngine(pipeline)
    for text in choices.text(LETTERS), choices.text(LETTERS):
        same(pair, methodcaller("encode", text), (pipeline.stages[1:-1], text))


def _damaged(choices):
    """C must refuse the tables, or stay in bounds and come to an end."""
    pipeline, as_buffer = _pipeline(choices), core.as_buffer
    victim, tables = choices.below(24), count()

    def damaged(table):
        data = as_buffer(table)
        if next(tables) != victim or not (data := bytearray(data)):
            return data
        for _ in range(1 + choices.below(3)):
            data[choices.below(len(data))] = choices.pick([0, 1, 2, 3, choices.below(256)])
        return bytes(data[: choices.pick([None, None, None, -4])])

    with contextlib.suppress(ValueError, LookupError), patch.object(core, "as_buffer", damaged):
        CEngine(pipeline).encode(choices.text(LETTERS))
