"""jieba's segmentation in C: csrc/jieba_cut.c."""

from array import array
from collections.abc import Collection
from functools import cache
from itertools import repeat
from typing import Any

from ..reference.algorithms.jieba_cut import HAN
from ..reference.algorithms.jieba_hmm import TAGS, UNSEEN
from ..reference.formats.jieba_files import NOT_A_DICTIONARY, dictionary_file, stock_hmm
from .core import Handle, ffi, lib, native, strings


class CSegmenter:
    def __init__(self, dictionary: bytes, total: int = 0, deleted: Collection[str] = ()) -> None:
        """`dictionary` is laid out as dict.txt is. A total of 0 means the sum of its counts."""
        fields = {
            "dictionary": ffi.from_buffer("uint8_t[]", dictionary),
            "dictionary_size": len(dictionary),
            "total": total,
            "deleted_words": utf8_strings(deleted),
            "hmm": _hmm_fields(),
        }
        made, size = ffi.new("tm_jieba **"), ffi.new("tm_jieba_size *")
        status = lib.tm_jieba_new(ffi.new("tm_jieba_model *", fields), made, size)
        if status == lib.TM_NO_MEMORY:
            raise MemoryError
        if status != lib.TM_OK:
            raise ValueError("the dictionary is malformed, or too large for the C core")
        self.handle = Handle(ffi.gc(made[0], lib.tm_jieba_free))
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


def utf8_strings(texts: Collection[str]) -> dict[str, Any]:
    """Return the fields of a `tm_strings`."""
    encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
    return strings(b"".join(encoded), map(len, encoded))


def _hmm_fields() -> dict[str, Any]:
    hmm = stock_hmm()
    characters = list(map(chr, HAN))
    emissions = array("d", [0]) * (len(HAN) * len(TAGS))
    for place, tag in enumerate(TAGS):
        column = map(hmm.emission[tag].get, characters, repeat(UNSEEN))
        emissions[place :: len(TAGS)] = array("d", column)
    return {
        "start": [hmm.start[tag] for tag in TAGS],
        "transition": [
            [hmm.transition[before].get(tag, UNSEEN) for tag in TAGS] for before in TAGS
        ],
        "emissions": ffi.from_buffer("double[]", emissions),
    }
