"""What comes of each part of an input, and a file in which results wait for their turn."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .documents import Problem
from .mismatches import Note

LOG_FORMAT = 1
"""A log lasts only until its run is finished. One of another format is never opened."""
PROBLEMS_SHOWN = 10
NOTHING: NDArray[Any] = np.zeros(0, np.int64)


class Result(NamedTuple):
    source: int
    """The input's number."""
    ids: NDArray[Any] = NOTHING
    ends: NDArray[np.int64] = NOTHING
    """Where documents end among the ids."""
    goes_on: bool = False
    """Whether it is part of a long record, of which more results follow."""
    lines: int = 0
    """How many lines, or rows, further on the next result starts."""
    bad_records: int = 0
    problems: Sequence[Problem] = ()
    """What is wrong with the first few of those records."""
    size: int = 0
    """The bytes of input that it stands for."""
    notes: Sequence[Note] = ()
    words: Any = None
    """In training, word counts take the place of the ids."""


def write_log(file: BinaryIO, results: Iterable[Result], dtype: str) -> None:
    """Write for each a line of JSON, and then the bytes of its two arrays."""
    for result in results:
        header = result._asdict() | {"ids": len(result.ids), "ends": len(result.ends)}
        file.write(json.dumps(header).encode() + b"\n")
        file.write(np.ascontiguousarray(result.ids, dtype).data)
        file.write(np.ascontiguousarray(result.ends, np.int64).data)


def read_log(path: Path, dtype: str) -> Iterator[Result]:
    with path.open("rb") as file:
        while line := file.readline():
            fields = json.loads(line)
            for name, type_ in ("ids", dtype), ("ends", "int64"):
                fields[name] = array = np.empty(fields[name], type_)
                if file.readinto(array.data) != array.nbytes:
                    raise ValueError(f"{path} is cut off; remove it and run again")
            fields["problems"] = [Problem(*each) for each in fields["problems"]]
            fields["notes"] = [Note(*each) for each in fields["notes"]]
            yield Result(**fields)
