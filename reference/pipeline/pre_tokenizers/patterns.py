"""The patterns with which well-known models split."""

from ...algorithms import split
from ...patterns import Pattern

_CONTRACTION = "(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
UPPER, LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"


def by_letters(digits: str, *, with_marks: bool = False, whole_at_end: bool = False) -> Pattern:
    """cl100k's family. `whole_at_end` keeps a text's last whitespace in one word."""
    letter, marks = (r"[\p{L}\p{M}]", r"\p{M}") if with_marks else (r"\p{L}", "")
    symbols = rf" ?[^\s\p{{L}}{marks}\p{{N}}]+[\r\n]*"
    spaces = rf"\s+\z|{_SPACES}" if whole_at_end else _SPACES
    return Pattern(rf"{_CONTRACTION}|{_LEAD}{letter}+|\p{{N}}{digits}|{symbols}|{spaces}")


def by_case(digits: str, *, contractions: bool) -> Pattern:
    """o200k's family."""
    ending = f"{_CONTRACTION}?" if contractions else ""
    words = f"{_LEAD}{UPPER}*{LOWER}+{ending}|{_LEAD}{UPPER}+{LOWER}*{ending}"
    return Pattern(rf"{words}|\p{{N}}{digits}| ?[^\s\p{{L}}\p{{N}}]+[\r\n/]*|{_SPACES}")


GPT2 = Pattern(split.GPT2.source)
CL100K = by_letters("{1,3}")  # as tokenizer.json files have it, and also Llama 3's
QWEN2 = by_letters("")
O200K = by_case("{1,3}", contractions=True)
TEKKEN = by_case("", contractions=False)

TIKTOKEN_R50K = Pattern(
    r"'(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s"
)
# Unlike Llama 3's pattern, this keeps the whitespace at the end of a text in one word.
TIKTOKEN_CL100K = Pattern(
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+| ?[^\s\p{L}\p{N}]++[\r\n]*+"
    r"|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
)

DEEPSEEK = (
    r"\p{N}{1,3}",
    "[\u4e00-\u9fa5\u3040-\u309f\u30a0-\u30ff]+",
    r"""[!"#$%&'()*+,\-./:;<=>?@\[\\\]^_`{|}~][A-Za-z]+|"""
    "[^\r\n\\p{L}\\p{P}\\p{S}]?[\\p{L}\\p{M}]+| ?[\\p{P}\\p{S}]+[\r\n]*|"
    "\\s*[\r\n]+|\\s+(?!\\S)|\\s+",
)
"""The sources of three splits, one after another."""
UNASSIGNED_KANA = "\u3040\u3097\u3098"
DEEPSEEK_AS_RUN = (*DEEPSEEK[:2], DEEPSEEK[2].replace(r"\p{S}", r"\p{S}" + UNASSIGNED_KANA))
"""`tokenizers` 1.0 runs the third split as if those kana were symbols. No real text has them."""

BYTE_BPE, SAPNOUS = Pattern(split.GPT2.source, "regex"), Pattern(split.SAPNOUS.source, "regex")
"""Those of the two byte-level sources, which follow the installed `regex`."""

WELL_KNOWN = {pattern.source: pattern for pattern in (GPT2, CL100K, QWEN2, O200K, TEKKEN)}
"""By their source. Each matches alike in fancy-regex's notation and in Oniguruma's."""

COVERING = (*WELL_KNOWN.values(), TIKTOKEN_R50K, TIKTOKEN_CL100K)
"""These match every part of any text, so each match is a word."""
