"""The twin of `reference.engine`: it runs a whole pipeline in one call into C.

When a call fails, the reference's own code raises the error, so that it is the same to the letter.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from ..reference.batch import Batch
from ..reference.cpus import thread_count
from ..reference.fork_safety import NO_FORK, lazy
from ..reference.pipeline import Entry, Pipeline, Segment, Span
from ..reference.pipeline.pre_tokenizers import pre_tokenize
from .core import Handle, ffi, lib, native
from .decoding import CDecoding
from .stages import Program, compile_pipeline
from .stages.jieba_state import WORTH_A_COPY, current_segmenter

if TYPE_CHECKING:
    from ..reference.bulk import Bulk

_encode = native.encode
_REFUSALS = TypeError, UnicodeError, LookupError
TOKEN_SIZE = 4
"""A tracer gives for each piece its number, its start, its end and its word."""


class CEngine(CDecoding):
    def __init__(self, pipeline: Pipeline) -> None:
        super().__init__(pipeline)
        self._program = compile_pipeline(pipeline)
        self._numbering = self._program.numbering
        self._ids = tuple(self._numbering.ids)
        self._all_have_ids = None not in self._ids
        self._numbers_are_ids = self._numbering.numbers_are_ids
        self._encoding = lib.TM_UTF8_WITH_SURROGATES if pipeline.takes_surrogates else lib.TM_UTF8
        self._fixed_handle = None if self._program.follows_jieba else self._program.handle

    def encode(
        self, text: str, parse_special: bool = False, add_special: bool = False
    ) -> list[int]:
        # For a short text, each further call in Python would add a tenth to the time.
        try:
            handle = self._fixed_handle or self._program_for([text]).handle
            return _encode(handle, self._encoding, text, parse_special, add_special, self._ids)
        except _REFUSALS as error:
            failure = error
        raise self._why_refused(text, parse_special, add_special) or failure

    def pieces(
        self, text: str, parse_special: bool = False, add_special: bool = False
    ) -> list[str]:
        pieces: list[str] = self._labelled(text, parse_special, add_special, self._pieces)
        return pieces

    @lazy
    def _pieces(self) -> tuple[str, ...]:
        return tuple(self._numbering.pieces)

    def count(self, text: str, parse_special: bool = False, add_special: bool = False) -> int:
        if not self._all_have_ids:
            return len(self.encode(text, parse_special, add_special))  # which refuses such a piece
        return int(self._labelled(text, parse_special, add_special, None))

    def _labelled(self, text: str, parse_special: bool, add_special: bool, labels: Any) -> Any:
        try:
            handle = self._fixed_handle or self._program_for([text]).handle
            return _encode(handle, self._encoding, text, parse_special, add_special, labels)
        except _REFUSALS as error:
            failure = error
        raise self._why_refused(text, parse_special, add_special) or failure

    def encode_bytes(self, text: bytes) -> list[int]:
        return _encode(self._program.handle, lib.TM_UTF8_OR_BYTES, text, False, False, self._ids)

    def encode_batch(
        self,
        texts: Sequence[str],
        threads: int | None = None,
        parse_special: bool = False,
        add_special: bool = False,
    ) -> Batch:
        with self._explained(texts, parse_special, add_special):
            program = self._program_for(texts)
            # More threads would only take turns at the GIL for a stage that runs in Python.
            threads = 1 if program.in_python else threads
            flags = _flags(parse_special, add_special)
            numbers, offsets = self._run_batch(program.handle, texts, threads, flags)
            return Batch(self._ids_of_numbers(numbers), offsets)

    def bulk(self) -> "Bulk | None":
        with NO_FORK:
            from .bulk import CBulk  # which imports numpy

        program = self._program_for([], more_characters=WORTH_A_COPY)
        ids = None if self._numbers_are_ids and self._all_have_ids else self._id_array
        return None if program.in_python else CBulk(program.handle, ids)

    def trace_batch(
        self,
        texts: Sequence[str],
        threads: int | None = None,
        parse_special: bool = False,
        add_special: bool = False,
        as_tokenizers: bool = False,
    ) -> Batch:
        if not (tracer := self._tracer_for(texts, as_tokenizers)):
            return super().trace_batch(texts, threads, parse_special, add_special, as_tokenizers)
        with self._explained(texts, parse_special, add_special):
            flags = _flags(parse_special, add_special) | as_tokenizers * lib.TM_AS_TOKENIZERS
            numbers, offsets = self._run_batch(tracer, texts, threads, flags)
            tokens = numbers.reshape(-1, TOKEN_SIZE)
            ids = self._ids_of_numbers(tokens[:, 0].copy())
            # numpy copies a start and an end far more quickly as one number.
            spans = tokens[:, 1:3].view("uint64").copy().view("uint32")
            word_ids = tokens[:, 3].view("int32").copy()
            return Batch(ids, offsets // TOKEN_SIZE, spans=spans, word_ids=word_ids)

    def spans(
        self, text: str, parse_special: bool, add_special: bool, most: int | None = None
    ) -> list[Span]:
        if not (tracer := self._tracer_for([text], as_tokenizers=False)):
            return super().spans(text, parse_special, add_special, most)
        data, out = self.checked(text).encode(errors="surrogatepass"), ffi.new("tm_ids *")
        try:
            with self._explained([text], parse_special, add_special):
                flags = _flags(parse_special, add_special)
                native.check_status(lib.tm_encode(tracer.pointer, data, len(data), flags, out))
            count = out.count if most is None else min(out.count, most * TOKEN_SIZE)
            numbers = memoryview(ffi.buffer(out.items, 4 * count)).cast("I")
            return list(zip(numbers[1::TOKEN_SIZE], numbers[2::TOKEN_SIZE], strict=True))
        finally:
            lib.tm_free(out.items)

    def _tracer_for(self, texts: Sequence[str], as_tokenizers: bool) -> Handle | None:
        """Return the engine of csrc/tracing/, or None if only Python can trace this pipeline."""
        program = self._program_for(texts)
        if as_tokenizers not in program.tracers:
            with NO_FORK:
                from .stages.tracing import tracer_or_warning

            program.tracers[as_tokenizers] = tracer_or_warning(
                self.pipeline, program, as_tokenizers
            )
        return program.tracers[as_tokenizers]

    @contextmanager
    def _explained(
        self, texts: Sequence[str], parse_special: bool, add_special: bool
    ) -> Iterator[None]:
        """If C refuses one of the texts, find the first that fails, and raise why."""
        try:
            yield
        except _REFUSALS:
            try:
                for text in texts:
                    self.encode(text, parse_special, add_special)
            except Exception as reason:
                raise reason from None
            raise

    def _run_batch(
        self, engine: Handle, texts: Sequence[str], threads: int | None, flags: int
    ) -> tuple[Any, Any]:
        """Return all that the engine gives, and the offsets that part it."""
        with NO_FORK:
            import numpy as np

        threads = min(thread_count(threads), len(texts))
        offsets = np.zeros(len(texts) + 1, np.int64)
        out, ends = ffi.new("tm_ids *"), Handle(ffi.from_buffer("int64_t[]", offsets[1:]))
        try:
            native.encode_batch(
                engine, self._encoding, tuple(texts), flags, threads, Handle(out), ends
            )
        finally:
            items = ffi.gc(out.items, lib.tm_free)
        return np.frombuffer(ffi.buffer(items, 4 * out.count), np.uint32), offsets

    def _ids_of_numbers(self, numbers: Any) -> Any:
        if self._numbers_are_ids and self._all_have_ids:
            return numbers
        if (ids := self._id_array[numbers]).min(initial=0) < 0:
            raise LookupError("a piece has no id")
        return ids.astype("uint32")

    @lazy
    def _id_array(self) -> Any:
        import numpy as np

        return np.array([-1 if id_ is None else id_ for id_ in self._ids], np.int64)

    def _program_for(self, texts: Sequence[str], more_characters: int = 0) -> Program:
        """Compile the pipeline again if the process's jieba has changed since the last call."""
        if not (program := self._program).follows_jieba:
            return program
        characters = more_characters
        for text in texts:  # a generator for `sum` would slow a call with one short text
            characters += len(text) if isinstance(text, str) else 0
        segmenter = current_segmenter(characters)
        if segmenter is not program.segmenter:
            program = self._program = compile_pipeline(self.pipeline, lambda: segmenter)
        return program

    def _why_refused(self, text: str, parse_special: bool, add_special: bool) -> Exception | None:
        """Raise or return the reference's error for a text, without running the model in Python."""
        text = self.checked(text)
        for segment in self.pipeline.segments(Segment.of(text), parse_special):
            # Only the last can refuse a character. It takes a whole segment as well as a word.
            pre_tokenize([] if segment.token else [segment], self.pipeline.pre_tokenizers[-1:])
        handle, entries = self._program.handle, self._entries
        for piece, id_ in _encode(
            handle, self._encoding, text, parse_special, add_special, entries
        ):
            if id_ is None:
                return self.pipeline.model.missing(piece)
        return None

    @lazy
    def _entries(self) -> tuple[Entry, ...]:
        return tuple(map(Entry, self._pieces, self._ids))


def _flags(parse_special: bool, add_special: bool) -> int:
    return int(bool(parse_special) * lib.TM_PARSE_SPECIAL | bool(add_special) * lib.TM_ADD_SPECIAL)
