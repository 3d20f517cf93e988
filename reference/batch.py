"""The ids of many texts, in two flat arrays."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import TYPE_CHECKING, Any, Literal

from .fork_safety import NO_FORK, lazy

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, init=False)
class Batch:
    """What `encode_batch` returns. Row `i` has the ids `ids[offsets[i]:offsets[i + 1]]`.

    Its other arrays, but for `sources`, are flat like `ids`, and the same offsets part them.

    >>> batch = batch_of([[7, 8], [], [9]])
    >>> batch.ids, batch.offsets
    (array([7, 8, 9], dtype=uint32), array([0, 2, 2, 3]))
    >>> batch[-1], batch.tolist()
    (array([9], dtype=uint32), [[7, 8], [], [9]])
    """

    ids: NDArray[np.uint32]
    offsets: NDArray[np.int64]

    def __init__(
        self,
        ids: NDArray[np.uint32],
        offsets: NDArray[np.int64],
        *,
        sources: NDArray[np.int64] | None = None,
        type_ids: NDArray[np.uint32] | None = None,
        spans: NDArray[np.uint32] | None = None,
        word_ids: NDArray[np.int32] | None = None,
        sequence_ids: NDArray[np.int8] | None = None,
    ) -> None:
        # What is not given here, or not in an older pickle, comes from the members below.
        more = {
            "sources": sources,
            "type_ids": type_ids,
            "spans": spans,
            "word_ids": word_ids,
            "sequence_ids": sequence_ids,
        }
        given = {name: array for name, array in more.items() if array is not None}
        vars(self).update(ids=ids, offsets=offsets, **given)

    @lazy
    def sources(self) -> NDArray[np.int64]:
        """For each row, the index of its text. With `stride`, a text may have several rows."""
        with NO_FORK:
            import numpy as np

        return np.arange(len(self), dtype=np.int64)

    @lazy
    def type_ids(self) -> NDArray[np.uint32]:
        """For each id, the type that the template gives it, such as 1 in a pair's second text."""
        with NO_FORK:
            import numpy as np

        return np.zeros(len(self.ids), np.uint32)

    @lazy
    def spans(self) -> NDArray[np.uint32] | None:
        """With `spans=True`: for each id, a start and an end in the characters of its text."""
        return None

    @lazy
    def word_ids(self) -> NDArray[np.int32] | None:
        """With `spans=True`: for each id, the number of its word, or -1 if the template adds it."""
        return None

    @lazy
    def sequence_ids(self) -> NDArray[np.int8] | None:
        """With `spans=True`: for each id, 0 in a text, 1 in its pair, or -1 in the template.

        Type ids cannot tell that for a model such as RoBERTa, which has only the type 0.
        """
        return None if self.word_ids is None else self.word_ids.clip(max=0).astype("int8")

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
        return self._padded(self.ids, pad_id, side, length, tensors)

    def padded_type_ids(
        self,
        *,
        side: Literal["left", "right"] = "right",
        length: int | None = None,
        tensors: Literal["np", "pt"] = "np",
    ) -> Any:
        """Return the type ids as a matrix like that of `padded`, with 0 for padding."""
        return self._padded(self.type_ids, 0, side, length, tensors)[0]

    def _padded(
        self, values: NDArray[np.uint32], pad_id: int, side: str, length: int | None, tensors: str
    ) -> tuple[Any, Any]:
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
        ids[real] = values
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
