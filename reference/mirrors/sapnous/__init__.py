"""The mirror of `SapnousTokenizer`, and of what it inherits from transformers 4.33.3.

Each class builds on the one before:

    special_tokens.py   the roles: `eos_token`, `pad_token_id` and the rest
    vocabulary.py       tokens and ids, `add_tokens`
    calls.py            `__call__`, `encode`, `pad`
    tokenizer.py        the source's own methods, decoding, saving and loading

reader.py reads a folder into one Pipeline, for the kind `sapnous`.
"""

from .tokenizer import SapnousTokenizer

__all__ = ["SapnousTokenizer"]
