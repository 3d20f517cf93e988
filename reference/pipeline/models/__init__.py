"""A model turns one word into pieces of its vocabulary."""

from .base import BYTE_PIECES, Fallback, MissingPieceError, Model
from .bpe import BpeModel, MergeIds
from .ranked_bpe import RankedBpeModel
from .scored_bpe import ScoredBpeModel
from .unigram import UnigramModel
from .word_level import WordLevelModel
from .wordpiece import WordPieceModel

__all__ = [
    "BYTE_PIECES",
    "BpeModel",
    "Fallback",
    "MergeIds",
    "MissingPieceError",
    "Model",
    "RankedBpeModel",
    "ScoredBpeModel",
    "UnigramModel",
    "WordLevelModel",
    "WordPieceModel",
]
