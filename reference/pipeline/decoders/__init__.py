"""Decoders turn pieces back into text."""

from .base import Chain, Decoder, EachPiece, Fragment, Stream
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
from .strip import StripStart
from .utf8 import Utf8

__all__ = [
    "ByteFallback",
    "Chain",
    "Decoder",
    "Denormalize",
    "DropPrefix",
    "EachPiece",
    "Fragment",
    "FromByteLevel",
    "JoinWithSpaces",
    "JoinWordPieces",
    "Metaspace",
    "NormalizeEach",
    "RestoreSpaces",
    "Stream",
    "StripStart",
    "UnmarkSpaces",
    "Utf8",
]
