"""Finding the documents in a block of records. This runs on many threads at once.

A scanner in C, if there is one, takes the ordinary records. The Python here decides about all the
others, so the results and the messages are the same with it and without.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ..reference.bulk import Bytes, PackedTexts, Scanner
from . import sizes
from .json_lines import field_of, whole_line
from .options import InputOptions
from .records import BadRecordError, LongRecord, Separator, newlines_in


class Problem(NamedTuple):
    """A bad record."""

    line: int
    cause: str


class Documents(NamedTuple):
    """Lines, or a table's rows, are counted from 0 where the block starts."""

    texts: PackedTexts | list[str]
    lines: Sequence[int]
    """On which each text starts."""
    problems: list[Problem]
    line_count: int


class Short(NamedTuple):
    """Whole records, which any thread may read and parse."""

    read: Callable[[], Iterable[Documents]]
    size: int


Part = Short | LongRecord
"""What an input is divided into."""


class Parser:
    def __init__(self, options: InputOptions, scanner: Scanner | None) -> None:
        self.options, self._scanner = options, scanner
        self.separator = Separator(text) if (text := options.record_separator) else None
        field = options.field
        self._field = None if field is None else field.encode(errors="surrogatepass")

    def short(self, block: Bytes) -> Short:
        return Short(lambda: [self.parse(block)], len(block))

    def parse(self, block: Bytes) -> Documents:
        if self.separator is None:
            return self.checked(PackedTexts.of_one(block), [0], self.decoded)
        if self._scanner:
            scan = self._scanner.scan(block, self.separator.bytes, self._field)
            others = documents_of(scan.left_out, self._document, 0)
            if not others.texts:  # else one is unusual but good, and must be put in its place
                return Documents(scan.texts, scan.lines, others.problems, scan.line_count)
        return documents_of(self.separator.records(block), self._document, newlines_in(block))

    def checked(
        self, texts: PackedTexts, lines: Sequence[int], decode: Callable[[Bytes], str]
    ) -> Documents:
        """Take each text as a document if all are UTF-8. If not, `decode` finds the bad ones."""
        if self._scanner and self._scanner.are_utf8(texts):
            return Documents(texts, lines, [], 0)
        return documents_of(zip(lines, texts.unpacked(), strict=True), decode, 0)

    def document_in(self, record: LongRecord) -> Iterator[Bytes] | str | None:
        """Return the blocks of a long record's document, or None if the record is blank.

        JSON can spell half a character, which UTF-8 cannot. Such a document comes back whole.
        """
        if record.is_document:
            return iter(record)
        if (first := next(blocks := iter(record), None)) is None:
            return None
        if self.options.field is None:
            return chain([first], blocks)
        found = self.parse(whole_line(chain([first], blocks)))
        if found.problems:
            raise BadRecordError(found.problems[0].cause)
        if isinstance(found.texts, PackedTexts):
            return in_blocks(found.texts.data)
        try:
            return in_blocks(found.texts[0].encode())
        except UnicodeEncodeError:
            return found.texts[0]

    def decoded(self, text: Bytes) -> str:
        """The reader has made all text UTF-8, except for bytes that its file's encoding lacks."""
        try:
            return str(text, "utf-8")
        except UnicodeDecodeError as error:
            raise undecodable(self.options.encoding, newlines_in(text[: error.start])) from None

    def _document(self, record: Bytes) -> str:
        text = self.decoded(record)
        return text if self.options.field is None else field_of(text, self.options.field)


def documents_of(
    records: Iterable[tuple[int, Bytes]], document_of: Callable[[Bytes], str], line_count: int
) -> Documents:
    texts, lines, problems = [], [], []
    for line, record in records:
        try:
            texts.append(document_of(record))
            lines.append(line)
        except BadRecordError as error:
            problems.append(Problem(int(line) + error.lines_in, str(error)))
    return Documents(texts, lines, problems, line_count)


def undecodable(encoding: str, lines_in: int = 0) -> BadRecordError:
    return BadRecordError(f"not {encoding}; name the file's encoding with --encoding", lines_in)


def in_blocks(text: Bytes) -> Iterator[Bytes]:
    view = memoryview(text)
    return (view[start : start + sizes.BLOCK] for start in range(0, len(view), sizes.BLOCK))
