"""Stages that follow `tokenizers` 0.23, as those of a vocab.txt do, in a file that 1.0 may read.

A file cannot say which version it means. So such a stage is written only where both versions give
the same ids, which for most vocabularies they do.
"""

from dataclasses import replace
from itertools import product

from ....pipeline import AddedTokens, Pipeline
from ....pipeline.models import WordPieceModel
from ....pipeline.normalizers import bert_normalizers, normalize
from ....pipeline.normalizers.versions import as_newer, unknown_to
from ....pipeline.pre_tokenizers.split import OLDER_BERT
from ....unicode.components import whitespace
from ....unicode.forms import Form, combining_classes
from ...folder.tokens import added_tokens_of

OLDER_BERT_NORMALIZERS = [
    tuple(bert_normalizers(*options, older=True)) for options in product((False, True), repeat=4)
]


def with_newer_stages(pipeline: Pipeline) -> Pipeline:
    """A stage stays as it is if the newer one might change an id. The file is then refused."""
    if _normalizes_alike(pipeline):
        pipeline = replace(pipeline, normalizers=tuple(map(as_newer, pipeline.normalizers)))
    return replace(
        pipeline,
        added_tokens=_with_newer_search(pipeline.added_tokens),
        normalized_tokens=_with_newer_search(pipeline.normalized_tokens),
    )


def _normalizes_alike(pipeline: Pipeline) -> bool:
    """WordPiece gives up on a whole word if one of its characters is in no piece.

    So a character that the versions treat differently does no harm if the vocabulary has neither
    it nor what it becomes: its word is the unknown token either way.
    """
    is_bert = isinstance(pipeline.model, WordPieceModel) and pipeline.pre_tokenizers == OLDER_BERT
    if not (is_bert and pipeline.normalizers in OLDER_BERT_NORMALIZERS):
        return False
    newer = tuple(map(as_newer, pipeline.normalizers))
    disputed = "".join(c for stage in pipeline.normalizers for c in unknown_to(stage))
    tokens = added_tokens_of(pipeline).values()
    in_pieces = set("".join([*pipeline.model.vocab, *(token.text for token in tokens)]))
    if not in_pieces.isdisjoint(disputed + normalize(disputed, newer)):
        return False
    # NFD sorts a run of marks, so a new mark could move one that an added token is looking for.
    looked_for = "".join(token.text for token in pipeline.normalized_tokens.tokens)
    return combining_classes(Form("NFD")).keys().isdisjoint(map(ord, looked_for))


def _with_newer_search(stage: AddedTokens) -> AddedTokens:
    """The searches differ on `single_word`, and on a token in whitespace that `rstrip` swallows."""
    swallows = any(token.rstrip for token in stage.tokens)
    differs = any(
        token.single_word or (swallows and token.text != token.text.lstrip(whitespace()))
        for token in stage.tokens
    )
    return stage if differs else replace(stage, older=False)
