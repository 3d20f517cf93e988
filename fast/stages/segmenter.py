"""jieba's segmentation in C: csrc/pre_tokenizers/jieba/."""

from array import array
from collections.abc import Collection
from functools import cache
from itertools import repeat
from typing import Any

from ...reference.algorithms.jieba_cut import HAN
from ...reference.algorithms.jieba_hmm import TAGS, UNSEEN
from ...reference.formats.jieba_files import NOT_A_DICTIONARY, dictionary_file, stock_hmm
from ..core import lib, native, new_object, utf8_strings


class CSegmenter:
    def __init__(self, dictionary: bytes, total: int = 0, deleted: Collection[str] = ()) -> None:
        """`dictionary` is laid out as dict.txt is. A total of 0 means the sum of its counts."""
        tables = {"dictionary": dictionary, "total": total, "deleted_words": utf8_strings(deleted)}
        self.handle = new_object("tm_jieba", tables | hmm_tables())
        size = lib.tm_jieba_measure(self.handle.pointer)
        self.total: int = size.total
        self.entries: int = size.entries

    def cut(self, text: str) -> list[str]:
        return native.cut(self.handle, text)


@cache
def stock_segmenter() -> CSegmenter:
    file = dictionary_file()
    try:
        return CSegmenter(file.data)
    except ValueError:
        raise file.error(NOT_A_DICTIONARY) from None


@cache
def hmm_tables() -> dict[str, Any]:
    hmm = stock_hmm()
    characters = list(map(chr, HAN))
    emissions = array("d", [0]) * (len(HAN) * len(TAGS))
    for place, tag in enumerate(TAGS):
        column = map(hmm.emission[tag].get, characters, repeat(UNSEEN))
        emissions[place :: len(TAGS)] = array("d", column)
    transitions = (hmm.transition[before].get(tag, UNSEEN) for before in TAGS for tag in TAGS)
    return {
        "start": array("d", (hmm.start[tag] for tag in TAGS)),
        "transitions": array("d", transitions),
        "emissions": emissions,
    }
