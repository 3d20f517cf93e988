"""The sizes that bound memory. Only `LONGEST_UNCUT` can show in a result."""

BLOCK = 256 << 10
"""Bytes that are read at a time, and characters that one thread encodes at a time."""

LONGEST_UNCUT = 32_000_000
"""Characters that are held at most, of a document with no safe cut or of a line of JSON."""

WRITE_BACK = 16 << 20
"""Bytes of output that may wait in the system's cache."""

SHARD = 64 << 20
"""Bytes of input for one task on a cluster."""

FILE_OVERHEAD = 256
"""What a file counts for beside its text, so that even empty ones fill a task."""
