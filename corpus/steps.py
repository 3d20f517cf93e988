"""Turning inputs into tasks for the threads, of about a block each.

Short records share a task, which reads, parses and processes them. A long one has a task for each
chunk, and is dropped again if a later chunk turns out to be bad. What "processes" means is up to a
subclass: encoding.py encodes, and word_counts.py counts words.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ..reference.bulk import PackedTexts
from . import formats, sizes
from .chunks import Chunk, Chunker
from .documents import Documents, Parser, Problem, Short
from .in_order import Task
from .inputs import Input
from .mismatches import Note
from .reading import Reader
from .records import BadRecordError, LongRecord
from .results import PROBLEMS_SHOWN, Result

REFUSALS = (ValueError, LookupError)
"""What a tokenizer raises for a text that it cannot encode."""

Texts = PackedTexts | list[str]
Step = Task[list[Result]]


class Stepper(ABC):
    def __init__(self, parser: Parser, chunker: Chunker) -> None:
        self._parser, self._chunker = parser, chunker

    @abstractmethod
    def _of_documents(self, number: int, texts: Texts) -> Result:
        """Process whole documents of the input with that number."""

    @abstractmethod
    def _of_chunk(self, number: int, texts: Texts, repeated_ids: int) -> Result:
        """Process the one text, which is a chunk of a long document."""

    @abstractmethod
    def _around_chunks(self, number: int) -> tuple[Result, Result]:
        """Return what starts a long document, and what ends it."""

    @abstractmethod
    def _try(self, text: str) -> object:
        """Raise one of `REFUSALS`, with its cause, if the text cannot be processed."""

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
        result, refused = self._what_can_be(documents, partial(self._of_documents, number))
        problems = sorted(documents.problems + refused)
        shown = problems[:PROBLEMS_SHOWN]
        return result._replace(
            lines=documents.line_count, bad_records=len(problems), problems=shown
        )

    # ---- Long records

    def _long(self, source: Input, record: LongRecord) -> Iterator[Step]:
        number = source.number
        last = Result(number)
        try:
            document = self._parser.document_in(record)
            if isinstance(document, str):
                last = self._result(number, Documents([document], [record.first_line], [], 0))
            elif document is not None:
                opening, closing = self._around_chunks(number)
                yield _ready(opening._replace(goes_on=True))
                for chunk in self._chunker.chunks(document):
                    yield Task(
                        partial(self._chunk, source, record.first_line, chunk), len(chunk.text)
                    )
                last = closing
        except BadRecordError as error:
            last = Result(number, bad_records=1, problems=[Problem(record.first_line, str(error))])
        record.finish()
        yield _ready(last._replace(lines=record.lines))

    def _chunk(self, source: Input, first_line: int, chunk: Chunk) -> list[Result]:
        found = self._parser.checked(PackedTexts.of_one(chunk.text), [0], self._parser.decoded)
        process = partial(self._of_chunk, source.number, repeated_ids=chunk.repeated_ids)
        result, refused = self._what_can_be(found, process)
        if not (found.problems or refused):
            return [result._replace(goes_on=True)]
        line, cause = (found.problems or refused)[0]
        # A wrong byte is named by its own line, and all else by the record's.
        has_lines = found.problems and source.format not in formats.TABLES
        problem = Problem(first_line + (chunk.line + line if has_lines else 0), cause)
        return [Result(source.number, goes_on=True, bad_records=1, problems=[problem])]

    # ---- Texts that are refused

    def _what_can_be(
        self, documents: Documents, process: Callable[[Texts], Result]
    ) -> tuple[Result, list[Problem]]:
        try:
            return process(documents.texts), []
        except REFUSALS:
            pass  # go through them one by one, to see which and why
        texts = documents.texts
        if isinstance(texts, PackedTexts):
            texts = [str(text, "utf-8") for text in texts.unpacked()]
        good, problems = [], []
        for line, text in zip(documents.lines, texts, strict=True):
            try:
                self._try(text)
                good.append(text)
            except REFUSALS as error:
                problems.append(Problem(int(line), _cause_of(error)))
        return process(good), problems


def _ready(result: Result) -> Step:
    return Task(lambda: [result], 0)


def _run_each(steps: list[Step]) -> list[Result]:
    return [result for step in steps for result in step.run()]


def _with_news(
    run: Callable[[], list[Result]], number: int, size: int, notes: list[Note]
) -> list[Result]:
    first, *others = run() or [Result(number)]
    return [first._replace(size=size, notes=notes), *others]


def _cause_of(error: Exception) -> str:
    match error:
        case UnicodeEncodeError():  # whose own message counts from the start of a chunk
            return f"{error.object[error.start]!a} is half a character"
        case KeyError():
            return str(error.args[0])
    return str(error)
