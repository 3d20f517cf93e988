"""Tokenizers in plain Python: the specification, and the text to learn from.

`tokenmirror.fast` has the same names on a C core. Only the names listed here are public.

>>> tok = load("demo-bpe")
>>> tok.decode(tok.encode("Hello, world"))
'Hello, world'
"""

from ..corpus import tokenize_files
from ..explain import explain
from .batch import Batch
from .mirrors.cpm2 import EncDecTokenizer, WordpieceTokenizer, cut
from .mirrors.curated import ByteBPEProcessor
from .mirrors.exllama import ExLlamaTokenizer
from .mirrors.sapnous import SapnousTokenizer
from .tokenizer import Tokenizer, load
from .training import train

__all__ = [
    "Batch",
    "ByteBPEProcessor",
    "EncDecTokenizer",
    "ExLlamaTokenizer",
    "SapnousTokenizer",
    "Tokenizer",
    "WordpieceTokenizer",
    "cut",
    "explain",
    "load",
    "tokenize_files",
    "train",
]
