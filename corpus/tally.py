"""Counting documents and bad records as the results come in, and judging each input by itself."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from . import formats, sizes
from .inputs import Input
from .mismatches import Note
from .options import InputOptions
from .results import PROBLEMS_SHOWN, Result


@dataclass
class _Count:
    """Of one input so far."""

    line: int = 1
    size: int = 0
    documents: int = 0
    skipped: int = 0
    problems: list[str] = field(default_factory=list)


class Tally:
    def __init__(self, sources: Sequence[Input], options: InputOptions, on_error: str) -> None:
        self.documents = self.skipped = 0
        self.warnings: list[str] = []
        """For the caller to give at once, and to clear."""
        self.last_warnings: list[str] = []
        """For the end, where they are seen beside the counts."""
        self._sources, self._options, self._on_error = sources, options, on_error
        self._number, self._count = 0, _Count()
        self._noted: Counter[str] = Counter()
        self._argument_documents, self._argument_problem = 0, ""
        self._is_dropped = False

    def take(self, result: Result) -> bool:
        """Count it, and return whether its ids are kept: not if an earlier chunk was bad."""
        while self._number < result.source:
            self._finish_input()
        for note in result.notes:
            self._note(note)
        if is_kept := not self._is_dropped:
            self._count_kept(result)
        self._is_dropped = result.goes_on and (self._is_dropped or bool(result.bad_records))
        self._count.line += result.lines
        self._count.size += result.size
        return is_kept

    def finish(self) -> None:
        while self._number < len(self._sources):
            self._finish_input()

    def blame_a_change(self, error: Exception) -> None:
        """After an error, raise its likely cause if an unfinished input has changed."""
        for source in self._sources[self._number :]:
            if source.has_grown():
                error.add_note(f"{source.name} grew while it was read")

    def _count_kept(self, result: Result) -> None:
        count, source = self._count, self._sources[self._number]
        unit = "row" if source.format in formats.TABLES else "line"
        for line, cause in result.problems:
            problem = f"{source.name}, {unit} {count.line + line}: {cause}"
            if self._on_error == "stop":
                raise ValueError(problem)
            if not count.problems or len(self.last_warnings) + len(count.problems) < PROBLEMS_SHOWN:
                count.problems.append(problem)
        count.skipped += result.bad_records
        count.documents += len(result.ends)

    def _finish_input(self) -> None:
        source, count = self._sources[self._number], self._count
        if source.has_grown():
            self.warnings.append(f"{source.name} grew while it was read; additions may be left out")
        if self._options.separator and count.documents == 1 and count.size > sizes.HEAD:
            self._note(Note(source.name, "is one document: the --separator does not divide it"))
        self._check_some_are_good(source, count)
        if count.skipped:
            total = count.documents + count.skipped
            count.problems[-1] += (
                f" (records skipped in this input: {count.skipped:,} of {total:,})"
            )
            self.last_warnings += [f"skipped {problem}" for problem in count.problems]
        self.documents += count.documents
        self.skipped += count.skipped
        self._number, self._count = self._number + 1, _Count()

    def _check_some_are_good(self, source: Input, count: _Count) -> None:
        """Where each file is one record, the files of a folder are judged together."""
        self._argument_documents += count.documents
        self._argument_problem = self._argument_problem or "".join(count.problems[:1])
        following = self._sources[self._number + 1 : self._number + 2]
        are_records = self._options.record_separator is None
        if are_records and following and following[0].argument == source.argument:
            return
        if self._argument_problem and not self._argument_documents:
            raise ValueError(
                f"in one input, every record is bad; the first is {self._argument_problem}"
            )
        self._argument_documents, self._argument_problem = 0, ""

    def _note(self, note: Note) -> None:
        self._noted[note.cause] += 1
        if (times := self._noted[note.cause]) <= PROBLEMS_SHOWN:
            more = " (further inputs like it are not named)" if times == PROBLEMS_SHOWN else ""
            self.warnings.append(f"{note.name} {note.cause}{more}")
