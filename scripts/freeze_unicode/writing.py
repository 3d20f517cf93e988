"""Writing a table of reference/unicode/data/, in the notation that `tables` reads."""

from collections.abc import Iterable, Mapping
from textwrap import TextWrapper

from tokenmirror.reference.unicode.ranges import CODE_POINTS, union, written
from tokenmirror.reference.unicode.tables import DATA

CHARACTERS = [chr(code) for code in range(CODE_POINTS) if not 0xD800 <= code < 0xE000]
CREDIT = "Unicode's data is copyright Unicode, Inc. See ../LICENSE.txt."
WRAPPER = TextWrapper(100, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)


def as_ranges(characters: Iterable[str]) -> str:
    return written(union(range(code, code + 1) for code in map(ord, characters)))


def as_mapping(replacements: Mapping[str, str]) -> str:
    def codes(text: str) -> str:
        return "+".join(f"{ord(character):05X}" for character in text)

    return " ".join(f"{codes(old)}={codes(new)}" for old, new in replacements.items())


def write_table(name: str, source: str, entries: Mapping[str, str]) -> None:
    lines = [f"# {source}", f"# {CREDIT}"]
    for key, value in entries.items():
        lines += WRAPPER.wrap(f"{key}: {value}")
    file = DATA / f"{name}.txt"
    file.parent.mkdir(exist_ok=True)
    file.write_text("\n".join(lines) + "\n", encoding="ascii", newline="\n")
