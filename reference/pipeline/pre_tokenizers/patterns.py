"""The patterns with which well-known models split, in `regex`'s notation."""

from ...algorithms import split

_CONTRACTION = "(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
UPPER, LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_SYMBOLS = r" ?[^\s\p{L}\p{N}]+"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"


def _by_letters(digits: str) -> str:
    return rf"{_CONTRACTION}|{_LEAD}\p{{L}}+|{digits}|{_SYMBOLS}[\r\n]*|{_SPACES}"


def _by_case(ending: str, digits: str) -> str:
    words = f"{_LEAD}{UPPER}*{LOWER}+{ending}|{_LEAD}{UPPER}+{LOWER}*{ending}"
    return rf"{words}|{digits}|{_SYMBOLS}[\r\n/]*|{_SPACES}"


GPT2, SAPNOUS = split.GPT2.source, split.SAPNOUS.source
CL100K = _by_letters(r"\p{N}{1,3}")  # also Llama 3's
QWEN2 = _by_letters(r"\p{N}")
O200K = _by_case(f"{_CONTRACTION}?", r"\p{N}{1,3}")
TEKKEN = _by_case("", r"\p{N}")

LIKE_GPT2 = (GPT2, SAPNOUS)
LIKE_CL100K = (CL100K, QWEN2, O200K, TEKKEN)
COVERING = LIKE_GPT2 + LIKE_CL100K
"""These match every part of any text, so each match is a word."""
