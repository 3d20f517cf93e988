"""The class of each code point, for the splitters that are written by hand."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import regex

from ....reference.algorithms.split import WordPattern
from ....reference.pipeline.normalizers import bert
from ....reference.unicode.components import Version, members, numbers
from ....reference.unicode.properties import ranges_of
from ....reference.unicode.ranges import CODE_POINTS, Ranges, complement, parsed, union
from ...core import ffi, lib

_PLANE = 0x10000


@cache
def gpt2(*, after_digits: Version | None) -> bytearray:
    digits = numbers(after_digits) if after_digits else ranges_of("N")
    classes = [(members("whitespace"), lib.TM_WHITESPACE), (ranges_of("L"), lib.TM_LETTER)]
    return _painted(lib.TM_OTHER, [*classes, (digits, lib.TM_NUMBER)])


@cache
def by_installed_regex(pattern: WordPattern) -> bytearray:
    # The pattern tries letters before numbers, so letters are written last.
    classes = {
        r"\s": lib.TM_WHITESPACE,
        pattern.number: lib.TM_NUMBER,
        pattern.letter: lib.TM_LETTER,
    }
    planes = _assigned_planes()
    return _painted(lib.TM_OTHER, [(_runs(one, planes), class_) for one, class_ in classes.items()])


@cache
def cl100k(marks_are_letters: bool) -> Any:
    letter, upper, lower = lib.TM_IS_LETTER, lib.TM_IS_UPPER, lib.TM_IS_LOWER
    flags = {"Lu": letter | upper, "Lt": letter | upper, "Ll": letter | lower}
    flags |= dict.fromkeys(("Lm", "Lo"), letter | upper | lower)
    flags |= {"M": letter * marks_are_letters | upper | lower, "N": lib.TM_IS_NUMBER}
    classes = [(ranges_of(name), class_) for name, class_ in flags.items()]
    table = ffi.new("uint8_t[]", CODE_POINTS)  # whose pages cost nothing until they are written
    entries = memoryview(ffi.buffer(table))
    _paint(entries, [*classes, (members("whitespace"), lib.TM_IS_WHITE)])
    return entries


@cache
def deepseek(more_symbols: str) -> bytearray:
    flags = {"L": lib.TM_IS_LETTER, "M": lib.TM_IS_LETTER, "N": lib.TM_IS_NUMBER, "P": 0, "S": 0}
    classes = [(ranges_of(name), class_) for name, class_ in flags.items()]
    table = _painted(lib.TM_IS_UNLISTED, [*classes, (members("whitespace"), lib.TM_IS_WHITE)])
    for symbol in more_symbols:
        table[ord(symbol)] = 0
    set_apart = bytes(class_ | lib.TM_IS_APART for class_ in range(256))
    for kana_or_han in slice(0x3040, 0x3100), slice(0x4E00, 0x9FA6):
        table[kana_or_han] = table[kana_or_han].translate(set_apart)
    return table


@cache
def bert_classes(drops_controls: bool, sets_chinese_apart: bool, is_older: bool) -> bytearray:
    """Return BERT's classes, for text on which its normalizers have yet to run.

    A control character that will be dropped counts as a letter, so that it parts no word. A Chinese
    character that will be set apart counts as a number, each of which is a word.
    """
    classes = [
        (members("whitespace"), lib.TM_WHITESPACE),
        (_older_punctuation() if is_older else members("punctuation"), lib.TM_OTHER),
        (bert.DROP_CONTROLS.ranges if drops_controls else [], lib.TM_LETTER),
        (bert.SET_CHINESE_APART.ranges if sets_chinese_apart else [], lib.TM_NUMBER),
    ]
    return _painted(lib.TM_LETTER, classes)


def _older_punctuation() -> Ranges:
    """Return what the split OLDER_PUNCTUATION matches."""
    in_both = complement(
        union(complement(members("punctuation")), complement(ranges_of("Age=8.0")))
    )
    return union(in_both, parsed("166D 111C9"))


def _painted(background: int, classes: Iterable[tuple[Iterable[range], int]]) -> bytearray:
    table = bytearray([background]) * CODE_POINTS
    _paint(memoryview(table), classes)
    return table


def _paint(table: memoryview, classes: Iterable[tuple[Iterable[range], int]]) -> None:
    """Give each code point the last of these classes that has it."""
    for runs, class_ in classes:
        for run in runs:
            table[run.start : run.stop] = bytes([class_]) * len(run)


def every_code_point() -> str:
    """Return U+0000 to U+10FFFF in order, laid out as UTF-32, which is far quicker than `chr`."""
    planes = CODE_POINTS // _PLANE
    data = bytearray(4 * CODE_POINTS)
    data[0::4] = bytes(range(256)) * 256 * planes
    data[1::4] = b"".join(bytes([byte]) * 256 for byte in range(256)) * planes
    data[2::4] = b"".join(bytes([plane]) * _PLANE for plane in range(planes))
    return data.decode("utf-32-le", "surrogatepass")


def _assigned_planes() -> dict[int, str]:
    """Leave out the unassigned and private planes, which are six parts in seven of any search."""
    text = every_code_point()
    planes = {start: text[start : start + _PLANE] for start in range(0, CODE_POINTS, _PLANE)}
    assigned = regex.compile(r"[^\p{Cn}\p{Co}]")
    return {start: plane for start, plane in planes.items() if assigned.search(plane[:64])}


def _runs(one: str, planes: dict[int, str]) -> list[range]:
    pattern = regex.compile(f"{one}+")
    found = ((at, run) for at, plane in planes.items() for run in pattern.finditer(plane))
    return [range(at + run.start(), at + run.end()) for at, run in found]
