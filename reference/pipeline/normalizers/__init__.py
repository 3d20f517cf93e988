"""Normalizers change a text before it is split into words."""

from .base import Normalizer, normalize
from .bert import bert_normalizers
from .characters import NMT, STRIP_ACCENTS, EachOf, Lowercase
from .precompiled import Precompiled
from .prepend import Prepend
from .replace import Replace, ReplacePattern
from .sentencepiece import SentencePieceNormalizer
from .spell_bytes import SpellBytes
from .unicode_form import UnicodeForm
from .whitespace import MarkWhitespace, Strip

__all__ = [
    "NMT",
    "STRIP_ACCENTS",
    "EachOf",
    "Lowercase",
    "MarkWhitespace",
    "Normalizer",
    "Precompiled",
    "Prepend",
    "Replace",
    "ReplacePattern",
    "SentencePieceNormalizer",
    "SpellBytes",
    "Strip",
    "UnicodeForm",
    "bert_normalizers",
    "normalize",
]
