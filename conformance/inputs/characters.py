"""Unicode's classes of characters, in the contexts where splitting rules bite."""

import sys
from array import array
from collections.abc import Iterator
from functools import cache
from itertools import product

import regex

CATEGORIES = (
    *("Ll", "Lu", "Lt", "Lm", "Lo", "Mn", "Mc", "Me", "Nd", "Nl", "No", "Zs", "Zl", "Zp"),
    *("Pc", "Pd", "Ps", "Pe", "Pi", "Pf", "Po", "Sm", "Sc", "Sk", "So", "Cc", "Cf", "Cs", "Co"),
    "Cn",
)
UTF8_LIMITS = (0x80, 0x800, 0x10000, 0x110000)
CONTEXTS = (
    *("{}", "{}'s", "'{}", "a'{}", "'s{}", "a{}'ll", " {}", "{} ", "a {} a", "a{}  a", "{}\n"),
    *("a{}", "{}a", "a{}a", "1{}", "{}1", "1{}1", "a{}1", ".{}", "{}.", "{0}{0}", "{0}{0}a"),
    *("{}\u0301", "e\u0301{}", "中{}文", "\r\n{}"),
)
SWEEP_CONTEXT = "a{0}'s {0}1{0}\n"
SWEPT_TOGETHER = 32
ATOMS = ("a", " ", "'s", "\n", "1", ".", "'", "\t", "'S", "-", "中", "é", "\r", "_", "00", "the")
CONTRACTIONS = ("s", "t", "re", "ve", "m", "ll", "d")
# Whitespace to some libraries and not to others, and characters that decoders treat apart.
ODD = "\x00\x1c\x1f\x7f\x85\xa0\xad\u180e\u200b\u200d\u2019\u2581\u2582\u2583\ufeff\ufffd\u0120"


@cache
def runs_by_category() -> dict[str, list[range]]:
    """Return each category's code points, by the Unicode version that the reference uses."""
    every = array("I", range(sys.maxunicode + 1)).tobytes().decode("utf-32", "surrogatepass")
    runs: dict[str, list[range]] = {category: [] for category in CATEGORIES}
    for run in regex.finditer("|".join(rf"(?P<{c}>\p{{{c}}}+)" for c in CATEGORIES), every):
        runs[str(run.lastgroup)].append(range(*run.span()))
    return runs


def representatives() -> str:
    """Return all whitespace, and the first and last of each category at each length in UTF-8."""
    chosen = [c for c in map(chr, range(0x3001)) if c.isspace()] + [*ODD]
    for runs, (low, high) in product(
        runs_by_category().values(), zip((0, *UTF8_LIMITS), UTF8_LIMITS, strict=False)
    ):
        if within := [run for run in runs if run.start < high and run.stop > low]:
            chosen += chr(max(within[0].start, low)), chr(min(within[-1].stop, high) - 1)
    return "".join(dict.fromkeys(chosen))


def short_texts() -> Iterator[str]:
    """Yield every short sequence of the things that splitting rules name."""
    yield ""
    for length in range(1, 5):
        yield from map("".join, product(ATOMS[: 10 if length == 4 else None], repeat=length))
        if length == 2:
            for ending, before in product(CONTRACTIONS, ("", "we", " ", "\n", "'", "1")):
                yield from (f"{before}'{e}" for e in (ending, ending.upper(), ending + "e"))


def classes_in_context() -> Iterator[str]:
    latin1 = "".join(map(chr, range(256)))
    for characters in representatives(), latin1:
        for context, character in product(CONTEXTS, characters):
            yield context.format(character)
    # A table of classes goes wrong at the ends of its ranges.
    for runs in runs_by_category().values():
        for run in runs:
            yield from (SWEEP_CONTEXT.format(chr(point)) for point in sorted({run[0], run[-1]}))


def every_code_point() -> Iterator[str]:
    # A text is skipped whole if the reference refuses it. The groups are aligned, so none has
    # surrogates, or characters beyond Latin-1, together with others.
    for first in range(0, sys.maxunicode + 1, SWEPT_TOGETHER):
        points = range(first, first + SWEPT_TOGETHER)
        yield "".join(SWEEP_CONTEXT.format(chr(point)) for point in points)
