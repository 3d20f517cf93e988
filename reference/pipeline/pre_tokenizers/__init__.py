"""Pre-tokenizers turn a segment into words. No piece reaches across the end of a word."""

from .base import PreTokenizer, Splitter, pre_tokenize
from .byte_level import ByteLevel
from .each_word import EachWord
from .jieba import Jieba
from .split import BERT, Split

__all__ = [
    "BERT",
    "ByteLevel",
    "EachWord",
    "Jieba",
    "PreTokenizer",
    "Split",
    "Splitter",
    "pre_tokenize",
]
