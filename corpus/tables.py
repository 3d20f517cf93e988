"""Opening a table, which is a Parquet or an Arrow file."""

from collections.abc import Iterator
from contextlib import contextmanager

from . import formats
from .arrow import ArrowTable
from .documents import Parser
from .inputs import Input
from .parquet import ParquetTable
from .table_files import opened


@contextmanager
def open_table(source: Input, parser: Parser) -> Iterator[ParquetTable | ArrowTable]:
    if parser.options.field is None:
        raise ValueError(f"{source.name} is {source.format.name}; name its column with --field")
    with opened(source) as file:
        yield (ParquetTable if source.format == formats.PARQUET else ArrowTable)(
            source, parser, file
        )
