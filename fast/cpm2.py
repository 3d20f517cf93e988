"""CPM-2's mirrors and jieba's segmentation, on the C core."""

from ..reference.mirrors import cpm2
from .engine import CEngine
from .stages.jieba_state import current_segmenter
from .stages.segmenter import stock_segmenter


def cut(text: str | bytes, *, corrected: bool = False) -> list[str]:
    text = cpm2.as_jieba_reads(text)
    segmenter = stock_segmenter() if corrected else current_segmenter(len(text))
    return segmenter.cut(text) if segmenter else cpm2.cut(text)


cut.__doc__ = cpm2.cut.__doc__


class WordpieceTokenizer(cpm2.WordpieceTokenizer):
    """CPM-2's WordPiece, for one word."""

    _new_engine = CEngine


class EncDecTokenizer(cpm2.EncDecTokenizer):
    """CPM-2's tokenizer: jieba's words, WordPiece within each, and a filter for spaces."""

    _new_engine = CEngine
    _new_wordpiece = WordpieceTokenizer
    _cut = staticmethod(cut)
