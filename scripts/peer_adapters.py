"""Peers that `tokenmirror check` has no name for, as candidates. `peers_table.py` runs them.

Each is made when it is asked for, from the model in the variable PEER_MODEL:

    PEER_MODEL=gpt2 tokenmirror check --model gpt2 --kind byte-bpe \\
        --against py:scripts.peer_adapters:kitoken
"""

import os
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any


def __getattr__(name: str) -> object:
    makers = {"kitoken": _kitoken, "tokie": _tokie, "rjieba": _rjieba}
    if name not in makers:
        raise AttributeError(f"{name} is not one of {', '.join(makers)}")
    return makers[name](Path(os.environ["PEER_MODEL"]))


def _kitoken(model: Path) -> Any:
    from kitoken import Kitoken

    tokenizer = Kitoken.from_tokenizers_file(str(model / "tokenizer.json"))
    return SimpleNamespace(encode=tokenizer.encode, decode=lambda ids: tokenizer.decode(ids, True))


def _tokie(model: Path) -> Any:
    from tokie import Tokenizer

    tokenizer = Tokenizer.from_json(str(model / "tokenizer.json"))
    encode = partial(tokenizer.encode, add_special_tokens=False)
    # Its `decode` gives None for a broken character.
    return SimpleNamespace(
        encode=encode, decode=lambda ids: tokenizer.decode(ids) or tokenizer.decode_bytes(ids)
    )


def _rjieba(model: Path) -> Any:
    """CPM-2's tokenizer with rjieba in jieba's place. Only the child process is changed."""
    import jieba
    import rjieba

    from tokenmirror.reference import load

    jieba.cut = lambda text, **_: rjieba.cut(text)
    return load(model).encode
