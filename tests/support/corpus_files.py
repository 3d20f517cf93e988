"""Reading what `tokenize_files` wrote, as a user would."""

from itertools import pairwise
from pathlib import Path

import numpy as np

SUFFIXES = ("ids.npy", "offsets.npy", "manifest.json")


def rows_of(prefix):
    ids, offsets = (np.load(f"{prefix}.{name}.npy") for name in ("ids", "offsets"))
    assert (offsets[0], offsets[-1]) == (0, len(ids))
    return [ids[start:end].tolist() for start, end in pairwise(offsets)]


def bytes_of(prefix):
    """Return the contents of those of the three files that exist."""
    paths = {suffix: Path(f"{prefix}.{suffix}") for suffix in SUFFIXES}
    return {suffix: path.read_bytes() for suffix, path in paths.items() if path.exists()}
