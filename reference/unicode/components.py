"""What the components of `tokenizers` 1.0 take for a digit, an accent, a script and so on.

They draw on several versions of Unicode, so each list records what its component really does.

>>> from tokenmirror.reference.unicode.ranges import contains
>>> contains(members("digits"), "½"), "İSTANBUL".translate(lowercase())
(True, 'i̇stanbul')
"""

from functools import cache
from typing import Literal

from .ranges import Ranges, complement, contains, parsed, union
from .tables import mapping, table

CharacterClass = Literal[
    "whitespace",  # White_Space. `str.isspace` takes four control characters more.
    "digits",  # for Digits: Unicode 18's numbers
    "punctuation",  # for Punctuation and BERT: Unicode 16's, and ASCII's symbols
    "merging_punctuation",  # for the behaviors of Punctuation that join: the same, of Unicode 8
    "word_characters",  # for `single_word`: Unicode 18's letters, and 8's marks, digits and `_`
    "accents",  # for StripAccents: Unicode 9's marks
    "nmt_controls",
    "nmt_spaces",
    "bert_controls",  # Unicode 8's control, format and private characters, and U+FFFD
    "bert_spaces",
    "bert_chinese",
    "bert_accents",  # Unicode 8's nonspacing marks, less those that NFD replaces
]

Version = Literal[17, 18]
"""Of Unicode, for digits and lower case. `tokenizers` 0.23 follows 17, and 1.0 follows 18."""
NEW_IN_18 = parsed("A7DD A7E2 AB6C-AB6D 1246F 12475-1247F 12550-12686 1DF40-1DF7E")
"""These hold the numbers and the capitals that 17 lacks, and none that it has."""


@cache
def members(class_: CharacterClass) -> Ranges:
    return parsed(table("tokenizers/classes")[class_])


@cache
def whitespace() -> str:
    """Return its members in the shape that `str.strip` takes."""
    return "".join(chr(code) for run in members("whitespace") for code in run)


def numbers(version: Version = 18) -> Ranges:
    newest = members("digits")
    return newest if version == 18 else complement(union(complement(newest), NEW_IN_18))


def lowercase(version: Version = 18) -> dict[int, str]:
    """Return the lower case of each code point that has one."""
    newest = mapping(table("tokenizers/lowercase")["lowercase"])
    if version == 18:
        return newest
    return {code: lower for code, lower in newest.items() if not contains(NEW_IN_18, chr(code))}


@cache
def scripts() -> dict[str, Ranges]:
    """Return Unicode 9's scripts, as UnicodeScripts sees them.

    Japanese kana count as Han. The space, and what Unicode 9 lacks, are in no script.
    """
    return {name: parsed(ranges) for name, ranges in table("tokenizers/scripts").items()}
