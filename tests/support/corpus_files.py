"""Saving documents as users do, and reading what `tokenize_files` wrote as they would."""

import bz2
import gzip
import io
import json
import lzma
import struct
from itertools import pairwise
from pathlib import Path

import numpy as np

from tokenmirror import fast

TOK = fast.load("demo-bpe")
SUFFIXES = ("ids.npy", "offsets.npy", "bin", "idx", "manifest.json")


def encoded(texts):
    return [TOK.encode(text) for text in texts]


def rows_of(prefix):
    ids, offsets = (np.load(f"{prefix}.{name}.npy") for name in ("ids", "offsets"))
    assert (offsets[0], offsets[-1]) == (0, len(ids))
    return [ids[start:end].tolist() for start, end in pairwise(offsets)]


def bytes_of(prefix):
    """Return the contents of those of the output files that exist."""
    paths = {suffix: Path(f"{prefix}.{suffix}") for suffix in SUFFIXES}
    return {suffix: path.read_bytes() for suffix, path in paths.items() if path.exists()}


def json_lines(texts, **options):
    lines = (json.dumps({"n": n, "text": text}, **options) for n, text in enumerate(texts))
    return "".join(line + "\n" for line in lines).encode()


def zstd(data):
    """By another library than the one that reads it."""
    import pyarrow

    return pyarrow.compress(data, "zstd", asbytes=True)


def in_streams(compress, between=b""):
    """As `cat` and parallel compressors make them: the streams part anywhere, and one is empty."""

    def save(texts):
        data = json_lines(texts, ensure_ascii=False)
        return between.join(map(compress, [data[:31], b"", data[31:-9], data[-9:]]))

    return save


def table_of(texts, type_="string"):
    import pyarrow

    column = pyarrow.array(texts, "string")
    column = column.dictionary_encode() if type_ == "dictionary" else column.cast(type_)
    nested = [{"text": "no", "tags": ["a"]}] * len(texts)
    return pyarrow.table({"meta": nested, "text": column, "n": range(len(texts))})


def parquet(table, **options):
    import pyarrow.parquet

    pyarrow.parquet.write_table(table, file := io.BytesIO(), **options)
    return file.getvalue()


def arrow(table, kind="file", rows=7, **options):
    from pyarrow import ipc

    new, file = getattr(ipc, f"new_{kind}"), io.BytesIO()
    with new(file, table.schema, options=ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(table, max_chunksize=rows)
    return file.getvalue()


COMPRESSORS = {"gzip": gzip.compress, "zstd": zstd, "xz": lzma.compress, "bzip2": bz2.compress}
SKIPPABLE_FRAME = struct.pack("<III", 0x184D2A50, 4, 0)  # as pzstd puts before each frame
SAVERS = {
    "json": json_lines,
    **{name: in_streams(compress) for name, compress in COMPRESSORS.items()},
    "pzstd": in_streams(lambda data: SKIPPABLE_FRAME + zstd(data)),
    "padded xz": in_streams(lzma.compress, between=bytes(8)),
    "parquet": lambda texts: parquet(table_of(texts), row_group_size=40),
    "parquet, a row a group": lambda texts: parquet(table_of(texts), row_group_size=1),
    "parquet, large": lambda texts: parquet(table_of(texts, "large_string"), compression="zstd"),
    "parquet, binary": lambda texts: parquet(table_of(texts, "binary")),
    "parquet, dictionary": lambda texts: parquet(table_of(texts, "dictionary")),
    "arrow file": lambda texts: arrow(table_of(texts), compression="lz4"),
    "arrow stream": lambda texts: arrow(table_of(texts), "stream"),
    "arrow, views": lambda texts: arrow(table_of(texts, "string_view")),
    "arrow, dictionary": lambda texts: arrow(table_of(texts, "dictionary"), "stream"),
}
"""Each returns the bytes of a file that has the texts in the field `text`."""
