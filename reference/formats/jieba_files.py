"""The dictionary and the hidden Markov model that come with the installed jieba.

They are read without importing jieba, whose own loading logs to stderr, and trusts a cache file
that any program may have left in the temporary folder.
"""

import pickle
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ..algorithms.jieba_cut import Segmenter
from ..algorithms.jieba_hmm import Hmm
from ..algorithms.jieba_route import Dictionary
from .model_file import ModelFile

NOT_A_DICTIONARY = "must have a word, a space and a count on each line; reinstall jieba"


def _jieba_folder() -> Path:
    spec = find_spec("jieba")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("CPM-2 needs jieba, which is not installed", name="jieba")
    return Path(spec.origin).parent


def dictionary_file() -> ModelFile:
    return ModelFile.read(_jieba_folder() / "dict.txt")


def read_dictionary(file: ModelFile) -> Dictionary:
    lines = file.text().rstrip().split("\n")
    try:
        entries = [(word, int(count)) for word, count, *_ in (line.split(" ") for line in lines)]
    except ValueError:
        raise file.error(NOT_A_DICTIONARY) from None
    # A word that is listed twice has its last count, but both are in the total.
    return Dictionary.of(dict(entries), total=sum(count for _, count in entries))


@cache
def stock_hmm() -> Hmm:
    folder = _jieba_folder() / "finalseg"
    tables = (folder / f"prob_{name}.p" for name in ("start", "trans", "emit"))
    return Hmm(*(pickle.loads(table.read_bytes()) for table in tables))


@cache
def stock_segmenter() -> Segmenter:
    return Segmenter(read_dictionary(dictionary_file()), stock_hmm())
