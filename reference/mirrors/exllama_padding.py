"""ExLlama's batches: rows that are padded on the left, and their attention mask."""

from __future__ import annotations

from operator import index
from typing import TYPE_CHECKING, Any

from ..fork_safety import NO_FORK

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def pad_left(
    flat: NDArray[Any], lengths: NDArray[np.int64], before: list[int], after: list[int], pad: int
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Lay rows of ids, given end to end, into one array. Also return which places they fill.

    >>> import numpy as np
    >>> pad_left(np.array([5, 6, 7]), np.array([1, 2]), before=[1], after=[2], pad=0)[0]
    array([[0, 1, 5, 2],
           [1, 6, 7, 2]])
    """
    with NO_FORK:
        import numpy as np

    end = len(before) + int(lengths.max(initial=0))
    starts = end - lengths
    columns = np.arange(end + len(after))
    ids = np.full((len(lengths), len(columns)), pad, np.int64)
    filled = columns >= starts[:, None]
    ids[:, :end][filled[:, :end]] = flat
    ids[:, end:] = after
    for id_ in reversed(before):
        starts = starts - 1
        ids[np.arange(len(lengths)), starts] = id_
        filled[np.arange(len(lengths)), starts] = True
    return ids, filled


def attention_mask(visible: NDArray[np.bool_], max_seq_len: int) -> NDArray[np.bool_]:
    """Widen a mask with True, for the tokens that the model is yet to generate."""
    with NO_FORK:
        import numpy as np

    rows, width = visible.shape
    if width > index(max_seq_len):
        raise RuntimeError(f"the longest text has {width} ids, but max_seq_len is {max_seq_len}")
    mask = np.ones((rows, max_seq_len), np.bool_)
    mask[:, :width] = visible
    return mask
