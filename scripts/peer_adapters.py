"""Peers that `tokenmirror check` has no name for, as candidates. `peers_table.py` runs them.

Each is made when it is asked for, from the model in the variable PEER_MODEL:

    PEER_MODEL=gpt2 tokenmirror check --model gpt2 --kind byte-bpe \\
        --against py:scripts.peer_adapters:kitoken
"""

import os
from pathlib import Path
from typing import Any


def __getattr__(name: str) -> object:
    makers = {"kitoken": _kitoken, "tokie": _tokie, "rjieba": _rjieba}
    if name not in makers:
        raise AttributeError(f"{name} is not one of {', '.join(makers)}")
    return makers[name](Path(os.environ["PEER_MODEL"]))


def _kitoken(model: Path) -> Any:
    from kitoken import Kitoken

    return Kitoken.from_tokenizers_file(str(model / "tokenizer.json"))


def _tokie(model: Path) -> Any:
    from tokie import Tokenizer

    return Tokenizer.from_json(str(model / "tokenizer.json"))


def _rjieba(model: Path) -> Any:
    """CPM-2's tokenizer with rjieba in jieba's place. Only the child process is changed."""
    import jieba
    import rjieba

    from tokenmirror.reference import load

    jieba.cut = lambda text, **_: rjieba.cut(text)
    return load(model)
