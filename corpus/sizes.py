"""The sizes that bound memory. Only `LONGEST_UNCUT` can show in the ids."""

BLOCK = 1 << 20
"""Bytes that one thread reads, parses and encodes at a time."""

LONGEST_UNCUT = 32_000_000
"""Characters that are held at most, of a document with no safe cut or of a line of JSON."""

HEAD = 256 << 10
"""Bytes at the start of an input from which its encoding and its form are judged."""

ROW_GROUP = 8 << 20
"""Bytes of a Parquet row group that a thread takes at once. A larger one is read in parts."""

RECORD_BATCH = 16 << 20
"""Bytes of an Arrow record batch that are read at once. A larger one is read in parts."""

WRITE_BACK = 16 << 20
"""Bytes of output that may wait in the system's cache."""

LANE = 4 << 20
"""Bytes of compressed input that are worth a reader of their own."""

SHARD = 64 << 20
"""Bytes of input for one task on a cluster."""

FILE_OVERHEAD = 4096
"""What a file counts for beside its text, so that even empty ones fill a task."""
