"""Pre-tokenizers turn a segment into words. No piece reaches across the end of a word."""

from .base import PreTokenizer, Splitter, pre_tokenize
from .byte_level import ByteLevel
from .each_word import EachWord
from .fixed_length import FixedLength
from .jieba import Jieba
from .split import BERT, Split
from .unicode_scripts import UnicodeScripts

__all__ = [
    "BERT",
    "ByteLevel",
    "EachWord",
    "FixedLength",
    "Jieba",
    "PreTokenizer",
    "Split",
    "Splitter",
    "UnicodeScripts",
    "pre_tokenize",
]
