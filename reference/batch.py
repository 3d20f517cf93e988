"""The ids of many texts, in two flat arrays."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import TYPE_CHECKING, Any, Literal

from .fork_safety import NO_FORK

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Batch:
    """What `encode_batch` returns. Text `i` has the ids `ids[offsets[i]:offsets[i + 1]]`.

    >>> batch = batch_of([[7, 8], [], [9]])
    >>> batch.ids, batch.offsets
    (array([7, 8, 9], dtype=uint32), array([0, 2, 2, 3]))
    >>> batch[-1], batch.tolist()
    (array([9], dtype=uint32), [[7, 8], [], [9]])
    """

    ids: NDArray[np.uint32]
    offsets: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> NDArray[np.uint32]:
        """Return one text's ids, as a view of `ids`."""
        if isinstance(index, slice):
            raise TypeError("a Batch takes one index at a time; slice batch.tolist() instead")
        index = operator.index(index)  # a small numpy integer would overflow below
        if not -len(self) <= index < len(self):
            raise IndexError(f"there is no text {index} in a batch of {len(self)}")
        index %= len(self)
        return self.ids[self.offsets[index] : self.offsets[index + 1]]

    def __iter__(self) -> Iterator[NDArray[np.uint32]]:
        return (self[index] for index in range(len(self)))

    def tolist(self) -> list[list[int]]:
        """Return a list of ids for each text."""
        return [row.tolist() for row in self]

    def padded(
        self,
        pad_id: int = 0,
        *,
        side: Literal["left", "right"] = "right",
        length: int | None = None,
        tensors: Literal["np", "pt"] = "np",
    ) -> tuple[Any, Any]:
        """Return the ids as a matrix, and a mask with 1 for each real id. Both are int64.

        Rows are as long as the longest, or as `length`. Nothing is ever cut off.

        >>> ids, mask = batch_of([[7, 8], [9]]).padded(side="left")
        >>> ids.tolist(), mask.tolist()
        ([[7, 8], [0, 9]], [[1, 1], [0, 1]])
        """
        with NO_FORK:
            import numpy as np

        if side not in ("left", "right"):
            raise ValueError(f'side must be "left" or "right", not {side!r}')
        if tensors not in ("np", "pt"):
            raise ValueError(f'tensors must be "np" or "pt", not {tensors!r}')
        if not hasattr(pad_id, "__index__"):  # as when it is an `eos_id` that the model lacks
            raise TypeError(f"pad_id must be an id, not {pad_id!r}")
        lengths = np.diff(self.offsets)
        longest = int(lengths.max(initial=0))
        width = longest if length is None else operator.index(length)
        if width < longest:
            raise ValueError(f"length is {width}, but a text has {longest} ids; truncate it first")
        columns = np.arange(width)
        real = (columns if side == "right" else columns[::-1]) < lengths[:, None]
        ids, mask = np.full(real.shape, operator.index(pad_id), np.int64), real.astype(np.int64)
        ids[real] = self.ids
        if tensors == "np":
            return ids, mask
        try:
            with NO_FORK:
                import torch
        except ImportError as error:
            raise ImportError('tensors="pt" needs torch; install it, or ask for "np"') from error
        return torch.from_numpy(ids), torch.from_numpy(mask)


def batch_of(rows: Sequence[Sequence[int]]) -> Batch:
    with NO_FORK:
        import numpy as np

    ids = np.fromiter(chain.from_iterable(rows), np.uint32)
    return Batch(ids, np.fromiter(accumulate(map(len, rows), initial=0), np.int64))
