"""BERT's normalizer: clean the text, set Chinese characters apart, strip accents, lower the case.

>>> from .base import normalize
>>> normalize("Crème\\tbrû\\xadlée很好", bert_normalizers(True, True, True, True))
'creme brulee 很  好 '
"""

from .base import Normalizer
from .characters import EachOf, Lowercase
from .unicode_form import UnicodeForm

DROP_CONTROLS = EachOf("bert_controls", "")
PLAIN_SPACES = EachOf("bert_spaces", " ")
SET_CHINESE_APART = EachOf("bert_chinese", " {} ")
DROP_ACCENTS = EachOf("bert_accents", "")


def bert_normalizers(
    clean: bool, chinese: bool, strip_accents: bool, lowercase: bool, *, older: bool = False
) -> list[Normalizer]:
    """The `older` ones have the Unicode versions of `tokenizers` 0.23."""
    stages: list[tuple[bool, Normalizer]] = [
        (clean, DROP_CONTROLS),
        (clean, PLAIN_SPACES),
        (chinese, SET_CHINESE_APART),
        (strip_accents, UnicodeForm("NFD", 9) if older else UnicodeForm("NFD")),
        (strip_accents, DROP_ACCENTS),
        (lowercase, Lowercase(17) if older else Lowercase()),
    ]
    return [stage for wanted, stage in stages if wanted]
