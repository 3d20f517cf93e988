"""Decoders turn pieces back into text."""

from .base import Chain, Decoder, EachPiece, Fragment, Stream
from .ctc import Ctc
from .end_of_word import EndOfWord
from .fuse import Fuse
from .pieces import (
    ByteFallback,
    DropPrefix,
    FromByteLevel,
    JoinWithSpaces,
    JoinWordPieces,
    Metaspace,
    NormalizeEach,
)
from .restore_spaces import RestoreSpaces
from .sentencepiece import Denormalize, UnmarkSpaces
from .strip import StripEach, StripEnd, StripStart
from .utf8 import Utf8

__all__ = [
    "ByteFallback",
    "Chain",
    "Ctc",
    "Decoder",
    "Denormalize",
    "DropPrefix",
    "EachPiece",
    "EndOfWord",
    "Fragment",
    "FromByteLevel",
    "Fuse",
    "JoinWithSpaces",
    "JoinWordPieces",
    "Metaspace",
    "NormalizeEach",
    "RestoreSpaces",
    "Stream",
    "StripEach",
    "StripEnd",
    "StripStart",
    "UnmarkSpaces",
    "Utf8",
]
