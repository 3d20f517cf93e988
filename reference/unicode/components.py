"""What the components of `tokenizers` 1.0 take for a digit, an accent, a script and so on.

They draw on several versions of Unicode, so each list records what its component really does.

>>> from tokenmirror.reference.unicode.ranges import contains
>>> contains(members("digits"), "½"), "İSTANBUL".translate(lowercase())
(True, 'i̇stanbul')
"""

from functools import cache
from typing import Literal

from .ranges import Ranges, parsed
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


@cache
def members(class_: CharacterClass) -> Ranges:
    return parsed(table("tokenizers/classes")[class_])


@cache
def whitespace() -> str:
    """Return its members in the shape that `str.strip` takes."""
    return "".join(chr(code) for run in members("whitespace") for code in run)


def lowercase() -> dict[int, str]:
    """Return Unicode 18's lower case of each code point that has one."""
    return mapping(table("tokenizers/lowercase")["lowercase"])


@cache
def scripts() -> dict[str, Ranges]:
    """Return Unicode 9's scripts, as UnicodeScripts sees them.

    Japanese kana count as Han. The space, and what Unicode 9 lacks, are in no script.
    """
    return {name: parsed(ranges) for name, ranges in table("tokenizers/scripts").items()}
