"""Dividing large files into portions, and joining small ones, for readers that work apart."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from . import formats, sizes
from .documents import Parser
from .inputs import Input
from .parquet import ParquetTable
from .reading import can_be_divided
from .tables import open_table


def portions(source: Input, parser: Parser, size: int) -> list[Input]:
    """Return portions of about that many bytes, or the whole input if it cannot be divided."""
    if source.stop > size and source.format == formats.PARQUET and source.row_groups is None:
        return list(_of_row_groups(source, parser, size)) or [source]
    if source.stop > size and can_be_divided(source, parser):
        return list(_of_records(source, parser, size))
    return [source]


def grouped(sources: Iterable[Input], size: int) -> Iterator[list[Input]]:
    """Join neighbours until they have that many bytes."""
    group, length = [], 0
    for source in sources:
        group.append(source)
        if (length := length + source.stop - source.start + sizes.FILE_OVERHEAD) >= size:
            yield group
            group, length = [], 0
    if group:
        yield group


def _of_records(source: Input, parser: Parser, size: int) -> Iterator[Input]:
    assert source.path
    assert parser.separator
    start, at = 0, size
    with source.path.open("rb") as file:
        while at < source.stop:
            end = parser.separator.end_after(file, at, source.stop)
            if end and end < source.stop:
                yield replace(source, start=start, end=end)
                start = end
            at = (end or at) + size
    yield replace(source, start=start)


def _of_row_groups(source: Input, parser: Parser, size: int) -> Iterator[Input]:
    with open_table(source, parser) as table:
        assert isinstance(table, ParquetTable)
        first = 0
        for group in table.groups:
            start, end = table.offset_of(first), table.offset_of(group + 1)
            if end - start >= size or group == table.groups[-1]:
                yield replace(source, start=start, end=end, row_groups=range(first, group + 1))
                first = group + 1
