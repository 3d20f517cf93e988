"""A backend for one of our tokenizers, which `tokenizers` may have no components for.

The host is a shell. It has the vocabulary, the added tokens, the template and the settings, so that
transformers can read and change them as usual. Our tokenizer's own stages do the work.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

import tokenizers
from tokenizers import decoders, models, processors

from ...algorithms.added_tokens import AddedToken
from ...engine import Engine
from ...formats.folder.settings import FLAGS
from ...formats.folder.tokens import added_tokens_of, described
from ...ids import id_list
from ...pipeline import Entry, Pipeline, Template
from ...pipeline.models import WordPieceModel
from ...pipeline.normalizers import Prepend
from ...pipeline.pre_tokenizers import ByteLevel, EachWord
from ...pipeline.template import Slot
from ...storage.additions import Additions
from ...storage.pickling import check_stamp, stamped
from ...tokenizer import Tokenizer, engine_of, pipeline_of
from .backend import Backend
from .description import state_of

MOST_UNUSED_IDS = 1 << 20
PREFIX_SPACE = EachWord(Prepend(" ", unless_there=True))


class OwnModel(Backend):
    TAKES_OVER = (*Backend.TAKES_OVER, "encode_batch_fast")
    encode_batch_fast = Backend.encode_batch

    def __init__(self, tokenizer: Tokenizer, add_prefix_space: bool) -> None:
        """`add_prefix_space` is for a pipeline that `takes_prefix_space`."""
        pipeline = pipeline_of(tokenizer)
        super().__init__(tokenizers.Tokenizer(_vocabulary(pipeline)))
        self._tokenizer, self._add_prefix_space = tokenizer, add_prefix_space
        self.host.add_tokens(_added_tokens(map(described, added_tokens_of(pipeline).values())))
        self._own_tokens = self.host.get_added_tokens_decoder()
        self._engine: tuple[int, Engine] | None = None
        self.host.post_processor = post_processor_for(pipeline.template)
        # Such a decoder also keeps the shell from being saved as if it were the tokenizer.
        self.host.decoder = decoders.Decoder.custom(_Decoder(tokenizer))
        self.host.__reduce_ex__ = self._reduce_host
        self.take_over()

    def engine(self) -> Engine:
        if self.host.normalizer is not None or self.host.pre_tokenizer is not None:
            raise ValueError("this model runs its own stages, so the backend's cannot be set")
        if not (made := self._engine) or made[0] != self._additions:
            made = self._engine = self._additions, self._new_engine()
        return made[1]

    def decode(self, ids: Sequence[int], skip_special_tokens: bool = True) -> str:
        """The text after a new token was encoded as a text of its own, and is decoded as one.

        So the space that SentencePiece put in front of it is taken off again.
        """
        # This also refuses what are no ids, so it comes first even if its text is not used.
        text = super().decode(ids, skip_special_tokens)
        first_new = self._tokenizer.vocab_size
        if self.engine().pipeline.vocab_size == first_new or max(ids, default=0) < first_new:
            return text
        decode = partial(super().decode, skip_special_tokens=skip_special_tokens)
        # A new id that decodes to nothing is unknown, or is a special token that is skipped.
        shown = (id_ for id_ in id_list(ids) if id_ < first_new or decode([id_]))
        return "".join(
            "".join(map(self.host.id_to_token, run)) if is_new else decode(list(run))
            for is_new, run in groupby(shown, lambda id_: id_ >= first_new)
        )

    def _new_engine(self) -> Engine:
        own = engine_of(self._tokenizer)
        pipeline = own.pipeline
        if tokens := tuple(map(_as_ours, self._later_tokens())):
            pipeline = Additions(tokens).apply(pipeline)
        if self._add_prefix_space and not has_prefix_space(pipeline):
            pipeline = replace(pipeline, pre_tokenizers=(PREFIX_SPACE, *pipeline.pre_tokenizers))
        return own if pipeline is own.pipeline else type(own)(pipeline)

    def _later_tokens(self) -> list[dict[str, Any]]:
        """Return those that have been added or changed, as a tokenizer.json lists them."""
        tokens = sorted(self.host.get_added_tokens_decoder().items())
        own = {id_: token.__getstate__() for id_, token in self._own_tokens.items()}
        states = ((id_, token.__getstate__()) for id_, token in tokens)
        return [state | {"id": id_} for id_, state in states if state != own.get(id_)]

    def _reduce_host(self, protocol: int) -> tuple[Any, ...]:
        template = json.loads(state_of(self.host.post_processor))
        state = stamped(tokens=self._later_tokens(), post_processor=template)
        return stored_host, (self._tokenizer, self._add_prefix_space, state)


def stored_host(tokenizer: Tokenizer, add_prefix_space: bool, state: dict[str, Any]) -> Any:
    """Stored pickles name this function. transformers sets the rest anew in each call."""
    check_stamp(state)
    host = OwnModel(tokenizer, add_prefix_space).host
    host.add_tokens(_added_tokens(state["tokens"]))
    host.post_processor = read_post_processor(state["post_processor"])
    return host


def takes_prefix_space(pipeline: Pipeline) -> bool:
    return any(isinstance(stage, ByteLevel) for stage in pipeline.pre_tokenizers)


def has_prefix_space(pipeline: Pipeline) -> bool:
    return any(s in pipeline.pre_tokenizers for s in (PREFIX_SPACE, EachWord(Prepend(" "))))


def _vocabulary(pipeline: Pipeline) -> Any:
    vocab = dict(pipeline.id_of)
    # New tokens are numbered from the count of the old, so unused ids need a name too.
    if pipeline.vocab_size - len(vocab) <= MOST_UNUSED_IDS:
        unused = set(range(pipeline.vocab_size)).difference(vocab.values())
        vocab |= {f"<unused id {id_}>": id_ for id_ in unused}
    model = pipeline.model
    # The pipelines of transformers look for this prefix, to tell which tokens start a word.
    if isinstance(model, WordPieceModel) and not model.chinese_has_no_prefix:
        return models.WordPiece(vocab, continuing_subword_prefix=model.prefix)
    return models.WordLevel(vocab)


def _added_tokens(listed: Iterable[dict[str, Any]]) -> list[Any]:
    return [
        tokenizers.AddedToken(t["content"], **{flag: t[flag] for flag in (*FLAGS, "normalized")})
        for t in listed
    ]


def _as_ours(token: dict[str, Any]) -> AddedToken:
    piece, flags = token["content"], {flag: token[flag] for flag in FLAGS}
    return AddedToken(
        piece, token["id"], normalized=piece if token["normalized"] else None, **flags
    )


def post_processor_for(template: Template) -> Any:
    def written(slots: Iterable[Slot]) -> list[str]:
        return [f"{f'${c}' if isinstance(c, str) else f'id{c.id}'}:{type_}" for c, type_ in slots]

    slots = *template.single, *template.for_pair
    entries = {content for content, _ in slots if isinstance(content, Entry)}
    named = [{"id": f"id{id_}", "ids": [id_], "tokens": [piece]} for piece, id_ in entries]
    processor = processors.TemplateProcessing(
        single=written(template.single), pair=written(template.for_pair), special_tokens=named
    )
    if not template.trim_offsets:
        return processor
    trimming = processors.ByteLevel(add_prefix_space=template.add_prefix_space, trim_offsets=True)
    return processors.Sequence([trimming, processor])


def read_post_processor(fields: object) -> Any:
    model = {"type": "WordLevel", "vocab": {}, "unk_token": ""}
    file = json.dumps({"model": model, "post_processor": fields})
    try:
        return tokenizers.Tokenizer.from_str(file).post_processor
    except Exception as error:  # the library has no class of its own for this
        raise ValueError(f"the stored template is damaged: {error}") from None


class _Decoder:
    """For what decodes pieces and not ids, as `convert_tokens_to_string` and `DecodeStream` do."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer

    def decode_chain(self, tokens: list[str]) -> list[str]:
        vocab = self._tokenizer.vocab
        return [
            self._tokenizer.decode([vocab[token] for token in run]) if is_own else "".join(run)
            for is_own, run in groupby(tokens, vocab.__contains__)
        ]
