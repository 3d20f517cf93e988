"""Saving documents in each input format of `tokenize`, with the text in the field `text`."""

import bz2
import gzip
import json
import lzma
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

ROWS = 1000
"""In a row group or a batch, as Hugging Face datasets writes them."""


def json_lines(texts: list[str], **options: Any) -> bytes:
    lines = (json.dumps({"id": n, "text": text}, **options) for n, text in enumerate(texts))
    return "".join(line + "\n" for line in lines).encode()


def _zstd(data: bytes) -> bytes:
    import pyarrow

    return bytes(pyarrow.compress(data, "zstd"))


def _save_lines(
    compress: Callable[[bytes], bytes], file: Path, texts: list[str], times: int
) -> None:
    stream = compress(json_lines(texts))
    with file.open("wb") as opened:
        opened.writelines([stream] * times)


def _table(texts: list[str], times: int) -> Any:
    import pyarrow

    return pyarrow.concat_tables([pyarrow.table({"id": range(len(texts)), "text": texts})] * times)


def _save_parquet(file: Path, texts: list[str], times: int, **options: Any) -> None:
    from pyarrow import parquet

    parquet.write_table(_table(texts, times), file, **options)


def _save_arrow(file: Path, texts: list[str], times: int) -> None:
    from pyarrow import ipc

    table = _table(texts, times)
    with ipc.new_stream(file, table.schema) as writer:
        writer.write_table(table, max_chunksize=ROWS)


def _save_one_batch(file: Path, texts: list[str], times: int) -> None:
    from pyarrow import ipc

    table = _table(texts, times).combine_chunks()
    with ipc.new_file(file, table.schema, options=ipc.IpcWriteOptions(compression="lz4")) as writer:
        writer.write_table(table)


SAVERS: dict[str, Callable[[Path, list[str], int], None]] = {
    "JSON Lines": partial(_save_lines, bytes),
    "Parquet, snappy": partial(_save_parquet, row_group_size=ROWS),
    "Parquet, uncompressed": partial(_save_parquet, row_group_size=ROWS, compression="none"),
    "Parquet, one row group": _save_parquet,
    "Arrow": _save_arrow,
    "Arrow, one batch in LZ4": _save_one_batch,
    "zstd": partial(_save_lines, _zstd),
    "gzip": partial(_save_lines, partial(gzip.compress, compresslevel=6)),
    "xz": partial(_save_lines, partial(lzma.compress, preset=1)),
    "bzip2": partial(_save_lines, bz2.compress),
}
"""Each takes a file, the texts, and how many times to repeat them."""
