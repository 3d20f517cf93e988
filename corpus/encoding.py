"""Encoding records on several threads, and writing their ids in order.

One thread reads, and turns the input into tasks of about a block each. Short records share a task.
A long one has a task for each chunk, and is dropped again if a later chunk turns out to be bad.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import sizes
from .arrays import Arrays
from .chunks import Chunk, Chunker
from .in_order import Task, run_in_order
from .inputs import Input
from .job import Job
from .json_lines import field_of, whole_line
from .reading import UNDECODABLE, Advance, lines_before_undecodable, read_blocks
from .records import BadRecordError, Long, Records, Short

REFUSALS = (ValueError, KeyError)
"""What a tokenizer raises for a text that it cannot encode."""


class UndecodableError(BadRecordError):
    pass


class Ids(NamedTuple):
    ids: ArrayLike
    ends: ArrayLike = ()
    """Where documents end among them."""


class Problem(NamedTuple):
    source: Input
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.source.name}, line {self.source.lines_before + self.line}: {self.cause}"


class RecordEnd:
    """Follows the last part of a long record, and each bad record."""


Event = Ids | Problem | RecordEnd


def encode_inputs(job: Job, sources: Iterable[Input], arrays: Arrays, advance: Advance) -> None:
    is_bad = False
    with closing(run_in_order(Encoder(job).tasks(sources, advance), job.threads)) as results:
        for event in (event for events in results for event in events):
            if isinstance(event, RecordEnd):
                is_bad = False
            elif is_bad:
                continue
            elif isinstance(event, Ids):
                arrays.add(event.ids, event.ends)
            elif job.on_error == "stop":
                raise ValueError(str(event))
            else:
                is_bad = True
                arrays.drop_open_document()
                arrays.tally.add_skipped(1, [str(event)])


class Encoder:
    def __init__(self, job: Job) -> None:
        self._job, self._options = job, job.options
        parse_special = job.options.parse_special
        self._encode = partial(job.tokenizer.encode_batch, threads=1, parse_special=parse_special)
        self._chunker = Chunker(job.tokenizer, parse_special=parse_special)

    def tasks(self, sources: Iterable[Input], advance: Advance) -> Iterator[Task[list[Event]]]:
        held: list[tuple[Input, Short]] = []
        size = 0
        for source in sources:
            blocks = read_blocks(source, self._options, advance)
            # Counting lines takes a tenth of the time, and a file can be read again for an error.
            is_pipe = source.size is None
            for record in Records(blocks, self._options.record_separator, counts_lines=is_pipe):
                if isinstance(record, Short):
                    held.append((source, record))
                    size += record.size + sizes.FILE_OVERHEAD
                if held and (size >= sizes.BLOCK or not isinstance(record, Short)):
                    yield Task(partial(self._short, held), size)
                    held, size = [], 0
                if not isinstance(record, Short):
                    yield from self._long(source, record)
        yield Task(partial(self._short, held), size)

    def _short(self, held: list[tuple[Input, Short]]) -> list[Event]:
        try:
            return [self._documents([text for _, short in held for text in short.texts()])]
        except REFUSALS:
            pass  # go through them one by one, to see which
        events: list[Event] = []
        for source, short in held:
            for line, text in short.numbered():
                try:
                    events.append(self._documents([text]))
                except REFUSALS as error:
                    events += [_problem(source, line, error), RecordEnd()]
        return events

    def _documents(self, records: list[str]) -> Ids:
        if any(UNDECODABLE in record for record in records):
            for record in records:
                self._check_decoded(record, 0)
        if (field := self._options.field) is not None:
            records = [field_of(record, field) for record in records]
        batch = self._encode(records)
        ids, ends = batch.ids.astype(self._job.dtype, copy=False), batch.offsets[1:]
        before, after = self._job.before, self._job.after
        if around := before + after:
            places = np.column_stack([batch.offsets[:-1]] * len(before) + [ends] * len(after))
            ids = np.insert(ids, places.ravel(), np.tile(around, len(ends)))
            ends = ends + len(around) * np.arange(1, len(ends) + 1)
        return Ids(ids, ends)

    def _long(self, source: Input, record: Long) -> Iterator[Task[list[Event]]]:
        if (first := next(record, None)) is None:
            return
        start = first[0]
        blocks: Iterable[str] = (
            self._check_decoded(block, line - start) for line, block in chain([first], record)
        )
        yield _ready(Ids(self._job.before))
        try:
            if (field := self._options.field) is not None:
                blocks = [field_of(whole_line(blocks), field)]
            for chunk in self._chunker.chunks(blocks):
                yield Task(partial(self._chunk, source, start, chunk), len(chunk.text))
        except BadRecordError as error:
            was_counted = source.size is None or self._options.record_separator is not None
            if isinstance(error, UndecodableError) and not was_counted:
                error.lines_in = lines_before_undecodable(source, self._options)
            yield _ready(_problem(source, start, error))
        yield _ready(Ids(self._job.after, [len(self._job.after)]), RecordEnd())

    def _chunk(self, source: Input, line: int, chunk: Chunk) -> list[Event]:
        try:
            ids = self._encode([chunk.text]).ids
        except REFUSALS as error:
            return [_problem(source, line, error)]
        return [Ids(ids[chunk.repeated_ids :].astype(self._job.dtype, copy=False))]

    def _check_decoded(self, text: str, lines_in: int) -> str:
        if (place := text.find(UNDECODABLE)) >= 0:
            cause = f"not {self._options.encoding}; name the file's encoding with --encoding"
            raise UndecodableError(cause, lines_in + text.count("\n", 0, place))
        return text


def _ready(*events: Event) -> Task[list[Event]]:
    return Task(lambda: list(events), 0)


def _problem(source: Input, line: int, error: Exception) -> Problem:
    match error:
        case BadRecordError():
            return Problem(source, line + error.lines_in, str(error))
        case UnicodeEncodeError():  # whose own message counts from the start of a chunk
            return Problem(source, line, f"{error.object[error.start]!a} is half a character")
        case KeyError():
            return Problem(source, line, error.args[0])
    return Problem(source, line, str(error))
