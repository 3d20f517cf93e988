"""An engine runs a pipeline. This one runs each stage's own Python, and `fast` has a twin in C."""

import warnings
from collections.abc import Iterable, Sequence, Set
from typing import TYPE_CHECKING

from .batch import Batch, batch_of
from .fork_safety import NO_FORK, lazy
from .ids import NO_SKIPS, Ids, Skips
from .pipeline import Pipeline, Span, Token
from .pipeline.cutting import CutRule
from .pipeline.decoders import Chain
from .streaming import StreamDecoder, ids_to_decode

if TYPE_CHECKING:
    from .bulk import Bulk
    from .rows.trimming import SpaceCounter


class Engine:
    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self._prefix_rules: dict[bool, CutRule | None] = {}

    def encode(
        self, text: str, parse_special: bool = False, add_special: bool = False
    ) -> list[int]:
        return self._ids_of(self.tokens(text, parse_special, add_special))

    def pieces(
        self, text: str, parse_special: bool = False, add_special: bool = False
    ) -> list[str]:
        """Return the text's pieces, whether or not they have ids."""
        return [token.piece for token in self.tokens(text, parse_special, add_special)]

    def count(self, text: str, parse_special: bool = False, add_special: bool = False) -> int:
        return len(self.encode(text, parse_special, add_special))

    def encode_batch(
        self,
        texts: Sequence[str],
        threads: int | None = None,
        parse_special: bool = False,
        add_special: bool = False,
    ) -> Batch:
        return batch_of([self.encode(text, parse_special, add_special) for text in texts])

    def bulk(self) -> "Bulk | None":
        """Return the calls that take a corpus as bytes, if this engine has them."""
        return None

    def spans(
        self, text: str, parse_special: bool, add_special: bool, most: int | None = None
    ) -> list[Span]:
        """Return the text's spans, or only the first `most`."""
        tokens = self._traced(text, parse_special, add_special, self.pipeline.for_tracing)
        return [(token.start, token.end) for token in tokens[:most]]

    def trace_batch(
        self,
        texts: Sequence[str],
        threads: int | None = None,
        parse_special: bool = False,
        add_special: bool = False,
        as_tokenizers: bool = False,
    ) -> Batch:
        """Like `encode_batch`, with spans and word ids.

        With `as_tokenizers`, the spans are the offsets of `tokenizers` 0.2x: see
        pipeline/offsets.py.
        """
        with NO_FORK:
            import numpy as np

        pipeline = self._with_offsets if as_tokenizers else self.pipeline.for_tracing
        rows, spans, words = [], [], []
        for text in texts:
            tokens = self._traced(text, parse_special, add_special, pipeline)
            rows.append(self._ids_of(tokens))
            spans += [(token.start, token.end) for token in tokens]
            words += [token.word for token in tokens]
        batch = batch_of(rows)
        return Batch(
            batch.ids,
            batch.offsets,
            spans=np.array(spans, np.uint32).reshape(-1, 2),
            word_ids=np.array(words, np.int32),
        )

    def _traced(
        self, text: str, parse_special: bool, add_special: bool, pipeline: Pipeline
    ) -> list[Token]:
        return pipeline.tokens(
            self.checked(text), parse_special=parse_special, add_special=add_special, traced=True
        )

    @lazy
    def _with_offsets(self) -> Pipeline:
        with NO_FORK:
            from .pipeline.offsets import with_offsets

        return with_offsets(self.pipeline.for_tracing)

    @lazy
    def space_counter(self) -> "SpaceCounter":
        with NO_FORK:
            from .rows.trimming import SpaceCounter

        return SpaceCounter(self.pipeline)

    def prefix_rule(self, parse_special: bool) -> CutRule | None:
        """Return the pipeline's rule. It is kept, since making it may read the whole vocabulary."""
        if parse_special not in self._prefix_rules:
            rule = self.pipeline.prefix_rule(parse_special=parse_special)
            self._prefix_rules[parse_special] = rule
        return self._prefix_rules[parse_special]

    def encode_bytes(self, text: bytes) -> list[int]:
        """Encode text that need not be UTF-8. Only SentencePiece's normalizer can read that."""
        return self._ids_of(self.pipeline.tokens(text.decode(errors="surrogateescape")))

    def decode(self, ids: Ids, refused: tuple[type, ...] = (), skips: Skips = NO_SKIPS) -> str:
        """Run the decoders' stream to its end. `refused` is as in `ids_among`."""
        pipeline, stream = self.pipeline, Chain(self.pipeline.decoders)
        known = ids_to_decode(pipeline, ids, skips, refused)
        return "".join([stream.push(pipeline.fragment_of(id_)) for id_ in known]) + stream.flush()

    def stream_decoder(
        self, prompt: Ids = (), skips: Skips = NO_SKIPS, tokenizer: object = None
    ) -> StreamDecoder:
        """`tokenizer` is the one that has this engine. The stream's pickles need it."""
        return StreamDecoder(self.pipeline, prompt, skips, tokenizer)

    def tokens(
        self, text: str, parse_special: bool, add_special: bool, *, traced: bool = False
    ) -> list[Token]:
        return self.pipeline.tokens(
            self.checked(text), parse_special=parse_special, add_special=add_special, traced=traced
        )

    def checked(self, text: str) -> str:
        """Return the text as a plain `str`, or raise if the pipeline does not take it."""
        text = plain_text(text)
        if not self.pipeline.takes_surrogates:
            text.encode()
        return text

    def _ids_of(self, tokens: Iterable[Token]) -> list[int]:
        ids = []
        for token in tokens:
            if token.id is None:
                raise self.pipeline.model.missing(token.piece)
            ids.append(token.id)
        return ids


def plain_text(text: object) -> str:
    """A subclass of `str` may override any method, so only its characters are taken."""
    if not isinstance(text, str):
        raise TypeError(f"the text must be a str, not {type(text).__name__}")
    return str.__str__(text)


def check_parse_special(parse_special: object) -> None:
    """tiktoken's `allowed_special` takes a set of tokens, which here would pass for True."""
    if isinstance(parse_special, Set | list | tuple | dict) and parse_special:
        warnings.warn(
            "parse_special is True or False, and names no tokens: every special token is parsed",
            stacklevel=3,
        )
