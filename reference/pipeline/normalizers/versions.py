"""The same normalizer under two versions of `tokenizers`, which have different Unicode tables.

The *older* is 0.23, on which transformers runs. The *newer* is 1.0, which a tokenizer.json follows.
They differ only on characters that Unicode has added since the older tables were made:

>>> as_older(Lowercase()).normalize("A\\ua7dd") == "a\\ua7dd", Lowercase().normalize("A\\ua7dd")
(True, 'aɷ')
"""

from ...unicode.components import lowercase
from ...unicode.forms import combining_classes, decompositions
from .base import Normalizer
from .characters import Lowercase
from .unicode_form import UnicodeForm


def as_older(stage: Normalizer) -> Normalizer:
    match stage:
        case UnicodeForm(name):
            return UnicodeForm(name, version=9)
        case Lowercase():
            return Lowercase(version=17)
    return stage


def as_newer(stage: Normalizer) -> Normalizer:
    match stage:
        case UnicodeForm(name):
            return UnicodeForm(name)
        case Lowercase():
            return Lowercase()
    return stage


def unknown_to(stage: Normalizer) -> set[str]:
    """Return the characters that the newer stage's tables list, and this one's do not."""
    return set(map(chr, _listed_by(as_newer(stage)) - _listed_by(stage)))


def _listed_by(stage: Normalizer) -> set[int]:
    match stage:
        case UnicodeForm():
            return {*decompositions(stage.form), *combining_classes(stage.form)}
        case Lowercase(version):
            return set(lowercase(version))
    return set()
