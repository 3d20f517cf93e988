"""`load` and `Tokenizer`: one interface for every kind of model."""

from collections.abc import Iterable, Mapping
from operator import index
from types import MappingProxyType
from typing import Any

from .algorithms.added_tokens import Segment
from .batch import Batch, splice
from .engines import Engine, Ids, python_engine
from .engines.base import check_text
from .fork_safety import lazy
from .formats.model_file import ModelFile, PathLike
from .kinds import KINDS, Files, find
from .kinds.model import Cut
from .pickling import check_stamp, stamped
from .spans import Span, segment_spans
from .streaming import StreamDecoder


class Tokenizer:
    """Made by `load`. It pickles, copies, survives fork, and can be shared between threads.

    The encoding methods have two options. `parse_special` reads a special token's spelling in the
    text as its id. `add_special` adds what the model expects around a text.

    >>> tok = load("demo-bpe")
    >>> tok.pieces("Hello world<|endoftext|>", parse_special=True)
    ['Hello', 'Ġworld', '<|endoftext|>']
    """

    _new_engine = staticmethod(python_engine)

    def __init__(self, kind: str, files: Files, corrected: bool) -> None:
        self._kind, self._files, self._corrected = kind, files, corrected
        self._model = KINDS[kind].read(files, corrected)
        self._engine = self._new_engine(self._model.core)
        self._needs_cutting = self._model.cut_plain is not None

    @lazy
    def _special_engine(self) -> Engine:
        return self._engine.parsing_special()

    def _engine_for(self, parse_special: bool) -> Engine:
        return self._special_engine if parse_special else self._engine

    def __repr__(self) -> str:
        return f"<{type(self).__module__}.Tokenizer, {self.kind}, {self.vocab_size} ids>"

    @property
    def kind(self) -> str:
        return self._kind

    @property
    def vocab_size(self) -> int:
        """One more than the highest id."""
        return self._model.vocab_size

    @property
    def special_tokens(self) -> Mapping[str, int]:
        """The id of each special token, by its spelling."""
        return MappingProxyType(self._model.special_tokens)

    @property
    def special_ids(self) -> frozenset[int]:
        return frozenset(self._model.special_tokens.values())

    @property
    def eos_id(self) -> int | None:
        """The id that ends a document, if the model has one."""
        return self._model.eos_id

    def encode(
        self, text: str, *, parse_special: bool = False, add_special: bool = False
    ) -> list[int]:
        """Return the text's ids."""
        if not (parse_special or add_special or self._needs_cutting):
            return self._engine.encode(text)
        engine, ids = self._engine_for(parse_special), []
        for segment in self._segments(text, parse_special, add_special):
            ids += engine.encode(segment) if isinstance(segment, str) else [segment.id]
        return ids

    def pieces(
        self, text: str, *, parse_special: bool = False, add_special: bool = False
    ) -> list[str]:
        """Return the piece for each id, as the vocabulary spells it."""
        engine, pieces = self._engine_for(parse_special), []
        for segment in self._segments(text, parse_special, add_special):
            pieces += engine.pieces(segment) if isinstance(segment, str) else [segment.text]
        return pieces

    def count(self, text: str, *, parse_special: bool = False, add_special: bool = False) -> int:
        """Return how many ids the text has."""
        segments = self._segments(text, parse_special, add_special)
        engine = self._engine_for(parse_special)
        return sum(engine.count(s) if isinstance(s, str) else 1 for s in segments)

    def encode_batch(
        self,
        texts: Iterable[str],
        *,
        threads: int | None = None,
        parse_special: bool = False,
        add_special: bool = False,
    ) -> Batch:
        """Encode many texts. `fast` uses up to `threads` threads, by default one for each CPU."""
        if isinstance(texts, str | bytes):
            raise TypeError("encode_batch takes a list of texts; for one text, use encode")
        if threads is not None and not (hasattr(threads, "__index__") and threads >= 1):
            raise ValueError(f"threads must be None or a whole number from 1, not {threads!r}")
        engine = self._engine_for(parse_special)
        if not (add_special or self._cut_for(parse_special)):
            return engine.encode_batch(tuple(texts), threads)
        rows = [self._segments(text, parse_special, add_special) for text in texts]
        stretches = tuple(s for row in rows for s in row if isinstance(s, str))
        return splice(rows, engine.encode_batch(stretches, threads))

    def decode(self, ids: Ids) -> str:
        """Return the text. Broken UTF-8 gives U+FFFD, and an unknown id is a ValueError."""
        return self._engine.decode(ids)

    def stream_decoder(self) -> StreamDecoder:
        """Return a decoder that takes one id at a time, and never gives out half a character.

        >>> tok = load("demo-bpe")
        >>> decoder = tok.stream_decoder()
        >>> [decoder.push(id_) for id_ in tok.encode("Hello ñ")], decoder.flush()
        (['Hello', ' ', 'ñ'], '')
        """
        return StreamDecoder(self._model.core)

    def spans(
        self, text: str, *, parse_special: bool = False, add_special: bool = False
    ) -> list[Span]:
        """Return for each id the (start, end) of the characters that it came from.

        Ids that share a character share its span. What the tokenizer adds has an empty one.

        >>> load("demo-bpe").spans("Hello ☃")
        [(0, 5), (5, 6), (6, 7), (6, 7), (6, 7)]
        """
        model, engine = self._model, self._engine_for(parse_special)
        segments = self._segments(text, parse_special, add_special=False)
        spans = list(segment_spans(engine.model, engine, text, segments, model.prefix))
        if not add_special:
            return spans
        return [(0, 0)] * len(model.before) + spans + [(len(text), len(text))] * len(model.after)

    def truncate(
        self, text: str, n: int, *, parse_special: bool = False, add_special: bool = False
    ) -> str:
        """Return the longest prefix that ends with one of the first n spans and has at most n ids.

        >>> load("demo-bpe").truncate("Hello ☃", 4)
        'Hello '
        """
        options = {"parse_special": parse_special, "add_special": add_special}
        if index(n) < (fewest := self.count("", **options)):
            raise ValueError(f"n is {n}, but even an empty text has {fewest} ids")
        # A prefix can have more ids than it had within the text, so each is counted anew.
        ends = sorted({end for _, end in self.spans(text, **options)[:n]}, reverse=True)
        return next((text[:end] for end in ends if self.count(text[:end], **options) <= n), "")

    def _cut_for(self, parse_special: bool) -> Cut | None:
        return self._model.cut_special if parse_special else self._model.cut_plain

    def _segments(self, text: str, parse_special: bool, add_special: bool) -> list[Segment]:
        check_text(text)
        model, cut = self._model, self._cut_for(parse_special)
        segments: list[Segment] = cut(text) if cut else [text]
        return [*model.before, *segments, *model.after] if add_special else segments

    def __getstate__(self) -> dict[str, Any]:
        files = {name: file.data for name, file in self._files.items()}
        return stamped(kind=self._kind, files=files, corrected=self._corrected)

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_stamp(state)
        files = {name: ModelFile(name, data) for name, data in state["files"].items()}
        Tokenizer.__init__(self, state["kind"], files, state["corrected"])


def load(model: PathLike, *, kind: str | None = None, corrected: bool = False) -> Tokenizer:
    """Load a folder, a file, a Hugging Face Hub id or an embedded demo, such as `demo-bpe`.

    The files decide the kind unless `kind` does. `corrected` repairs the source's wrong results,
    and so gives ids that models trained with the source have not seen.
    """
    return Tokenizer(*find(model, kind), corrected)
