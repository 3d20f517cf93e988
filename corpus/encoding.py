"""Turning inputs into tasks for the threads, of about a block each.

Short records share a task, which reads, parses and encodes them. A long one has a task for each
chunk, and is dropped again if a later chunk turns out to be bad.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..reference.bulk import PackedTexts
from ..reference.tokenizer import engine_of
from . import formats, sizes
from .chunks import Chunk, Chunker
from .documents import Documents, Parser, Problem, Short
from .in_order import Task
from .inputs import Input
from .job import Job
from .mismatches import Note
from .reading import Reader
from .records import BadRecordError, LongRecord
from .results import PROBLEMS_SHOWN, Result

REFUSALS = (ValueError, LookupError)
"""What a tokenizer raises for a text that it cannot encode."""

Encoded = tuple[NDArray[Any], NDArray[np.int64]]
"""Ids, and where documents end among them."""
Step = Task[list[Result]]


class Encoder:
    def __init__(self, job: Job) -> None:
        self._job, self._bulk = job, engine_of(job.tokenizer).bulk()
        self._parser = Parser(job.options, self._bulk)
        self._chunker = Chunker(engine_of(job.tokenizer), parse_special=job.options.parse_special)

    def tasks(self, sources: Iterable[Input]) -> Iterator[Step]:
        """Join small steps, as of small files, since handing one to a thread takes time."""
        held: list[Step] = []
        size = 0
        for step in (step for source in sources for step in self._steps(source)):
            held.append(step)
            if (size := size + step.size + sizes.FILE_OVERHEAD) >= sizes.BLOCK // 2:
                yield Task(partial(_run_each, held), size)
                held, size = [], 0
        yield Task(partial(_run_each, held), size)

    def _steps(self, source: Input) -> Iterator[Step]:
        reader, number = Reader(source, self._parser), source.number
        for part in reader.parts():
            if isinstance(part, Short):
                steps: Iterable[Step] = [Task(partial(self._short, number, part), part.size)]
            else:
                steps = self._long(source, part)
            for step in steps:
                yield Task(partial(_with_news, step.run, number, *reader.news()), step.size)
        if any(news := reader.news()):
            yield Task(partial(_with_news, list, number, *news), 0)

    # ---- Short records

    def _short(self, number: int, part: Short) -> list[Result]:
        return [self._result(number, documents) for documents in part.read()]

    def _result(self, number: int, documents: Documents) -> Result:
        around = self._job.before, self._job.after
        encoded, refused = self._encode_what_can_be(documents, *around)
        problems = sorted(documents.problems + refused)
        shown = problems[:PROBLEMS_SHOWN]
        return Result(number, *encoded, False, documents.line_count, len(problems), shown)

    # ---- Long records

    def _long(self, source: Input, record: LongRecord) -> Iterator[Step]:
        number, before, after = source.number, self._job.before, self._job.after
        last = Result(number)
        try:
            document = self._parser.document_in(record)
            if isinstance(document, str):
                last = self._result(number, Documents([document], [record.first_line], [], 0))
            elif document is not None:
                yield _ready(Result(number, np.array(before), goes_on=True))
                for chunk in self._chunker.chunks(document):
                    yield Task(
                        partial(self._chunk, source, record.first_line, chunk), len(chunk.text)
                    )
                last = Result(number, np.array(after), np.array([len(after)]))
        except BadRecordError as error:
            last = Result(number, bad_records=1, problems=[Problem(record.first_line, str(error))])
        record.finish()
        yield _ready(last._replace(lines=record.lines))

    def _chunk(self, source: Input, first_line: int, chunk: Chunk) -> list[Result]:
        found = self._parser.checked(PackedTexts.of_one(chunk.text), [0], self._parser.decoded)
        (ids, _), refused = self._encode_what_can_be(found, (), ())
        if not (found.problems or refused):
            return [Result(source.number, ids[chunk.repeated_ids :], goes_on=True)]
        line, cause = (found.problems or refused)[0]
        # A wrong byte is named by its own line, and all else by the record's.
        has_lines = found.problems and source.format not in formats.TABLES
        problem = Problem(first_line + (chunk.line + line if has_lines else 0), cause)
        return [Result(source.number, goes_on=True, bad_records=1, problems=[problem])]

    # ---- Texts to ids

    def _encode_what_can_be(
        self, documents: Documents, before: Sequence[int], after: Sequence[int]
    ) -> tuple[Encoded, list[Problem]]:
        try:
            return self._encode(documents.texts, before, after), []
        except REFUSALS:
            pass  # go through them one by one, to see which and why
        texts = documents.texts
        if isinstance(texts, PackedTexts):
            texts = [str(text, "utf-8") for text in texts.unpacked()]
        good, problems = [], []
        for line, text in zip(documents.lines, texts, strict=True):
            try:
                self._job.tokenizer.count(text, parse_special=self._job.options.parse_special)
                good.append(text)
            except REFUSALS as error:
                problems.append(Problem(int(line), cause_of(error)))
        return self._encode(good, before, after), problems

    def _encode(
        self, texts: PackedTexts | list[str], before: Sequence[int], after: Sequence[int]
    ) -> Encoded:
        dtype, parse_special = self._job.dtype, self._job.options.parse_special
        if isinstance(texts, PackedTexts):
            assert self._bulk  # which has packed them
            return self._bulk.encode(texts, dtype, parse_special, before, after)
        batch = self._job.tokenizer.encode_batch(texts, threads=1, parse_special=parse_special)
        ids, ends = batch.ids.astype(dtype, copy=False), batch.offsets[1:]
        if around := [*before, *after]:
            places = np.column_stack([batch.offsets[:-1]] * len(before) + [ends] * len(after))
            ids = np.insert(ids, places.ravel(), np.tile(around, len(ends)))
            ends = ends + len(around) * np.arange(1, len(ends) + 1)
        return ids, ends


def _ready(result: Result) -> Step:
    return Task(lambda: [result], 0)


def _run_each(steps: list[Step]) -> list[Result]:
    return [result for step in steps for result in step.run()]


def _with_news(
    run: Callable[[], list[Result]], number: int, size: int, notes: list[Note]
) -> list[Result]:
    first, *others = run() or [Result(number)]
    return [first._replace(size=size, notes=notes), *others]


def cause_of(error: Exception) -> str:
    match error:
        case UnicodeEncodeError():  # whose own message counts from the start of a chunk
            return f"{error.object[error.start]!a} is half a character"
        case KeyError():
            return str(error.args[0])
    return str(error)
