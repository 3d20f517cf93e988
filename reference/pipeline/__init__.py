"""A tokenizer as plain, frozen data: a `Pipeline` of stages.

    text → added tokens → normalizers → pre-tokenizers → model → post-processors → template → ids
    ids → decoders → text

Each reader of a model file gives one, and so does each mirror. It can also be built in code:

>>> from ..engine import Engine
>>> from . import decoders, models, normalizers, pre_tokenizers
>>> pipeline = Pipeline(
...     normalizers=(normalizers.Lowercase(),),
...     pre_tokenizers=pre_tokenizers.BERT,
...     model=models.WordPieceModel(
...         {"un": 1, "##able": 2}, fallback=models.Fallback(Entry("[UNK]", 0))
...     ),
...     decoders=(decoders.JoinWordPieces("##", cleanup=False),),
... )
>>> engine = Engine(pipeline)
>>> engine.encode("Unable!"), engine.decode([1, 2, 1])
([1, 2, 0], 'unable un')

A stage owns all that is known about it: how it runs, where its output came from in the text, where
a long text may be cut without changing it, how `explain` draws it, and which texts are hard for it.
"""

from .added_tokens import AddedTokens
from .pipeline import Pipeline
from .segment import Segment, Span
from .template import Template
from .tokens import Entry, Token

__all__ = ["AddedTokens", "Entry", "Pipeline", "Segment", "Span", "Template", "Token"]
