"""The file's `model`."""

import math

from ....pipeline import Pipeline
from ....pipeline.models import BpeModel, UnigramModel, WordLevelModel, WordPieceModel
from ..scores import to_be_read_as
from .components import InexpressibleError, Json, component

ANY_LENGTH = 2**32 - 1


def write_model(pipeline: Pipeline) -> Json:
    model = pipeline.model
    unknown, has_bytes = model.fallback.unknown, bool(model.fallback.byte_entries)
    unknown_piece = unknown and unknown.piece
    match model:
        case BpeModel():
            return component(
                "BPE",
                dropout=None,
                unk_token=unknown_piece,
                continuing_subword_prefix=model.prefix or None,
                end_of_word_suffix=model.suffix or None,
                fuse_unk=model.fuse_unknown,
                byte_fallback=has_bytes,
                ignore_merges=bool(model.whole_words),
                vocab=dict(model.vocab),
                merges=sorted(model.ranks, key=model.ranks.__getitem__),
            )
        case WordPieceModel():
            return component(
                "WordPiece",
                unk_token=unknown_piece,
                continuing_subword_prefix=model.prefix,
                max_input_chars_per_word=int(min(model.longest_word, ANY_LENGTH)),
                vocab=dict(model.vocab),
            )
        case WordLevelModel():
            return component("WordLevel", unk_token=unknown_piece, vocab=dict(model.vocab))
        case UnigramModel(_, scores) if all(map(math.isfinite, scores)):
            pieces = map(pipeline.piece_of.get, range(len(scores)))
            vocab = list(zip(pieces, map(to_be_read_as, scores), strict=True))
            unknown_id = unknown and unknown.id
            return component("Unigram", unk_id=unknown_id, byte_fallback=has_bytes, vocab=vocab)
    raise InexpressibleError(model)
