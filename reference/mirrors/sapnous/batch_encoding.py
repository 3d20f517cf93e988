"""What `SapnousTokenizer.__call__` returns."""

from collections import UserDict
from typing import Any, Self

from ...fork_safety import NO_FORK


class BatchEncoding(UserDict[str, Any]):
    """A model's inputs by name, each also an attribute: `inputs.input_ids`."""

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("data", {}):
            raise AttributeError(name)
        return self.data[name]

    def __getitem__(self, key: str | slice) -> Any:
        if isinstance(key, slice):
            return {name: value[key] for name, value in self.data.items()}
        return self.data[key]

    def to(self, device: Any) -> Self:
        """Move the torch tensors to a device."""
        if not all(hasattr(value, "to") for value in self.data.values()):
            raise AttributeError('only torch tensors can be moved; pass return_tensors="pt"')
        self.data = {name: value.to(device=device) for name, value in self.data.items()}
        return self

    def convert_to_tensors(self, tensor_type: Any = None, prepend_batch_axis: bool = False) -> Self:
        """Turn the lists into torch tensors ("pt") or numpy arrays ("np")."""
        if tensor_type is None:
            return self
        if tensor_type not in ("pt", "np"):
            raise ValueError(f'return_tensors must be "pt", "np" or None, not {tensor_type!r}')
        convert = _torch_tensor if tensor_type == "pt" else _numpy_array
        for name, value in self.data.items():
            try:
                self.data[name] = convert([value] if prepend_batch_axis else value)
            except (ValueError, TypeError, RuntimeError) as error:
                problem = f"{name} makes no tensor ({error})"
                raise ValueError(f"{problem}; padding=True gives rows of one length") from error
        return self


def _torch_tensor(rows: Any) -> Any:
    try:
        with NO_FORK:
            import torch
    except ImportError as error:
        raise ImportError('return_tensors="pt" needs torch; install it, or ask for "np"') from error
    return torch.as_tensor(rows)


def _numpy_array(rows: Any) -> Any:
    with NO_FORK:
        import numpy as np

    if isinstance(rows, list) and len({len(row) for row in rows if isinstance(row, list)}) > 1:
        return np.asarray([np.asarray(row) for row in rows], dtype=object)
    return np.asarray(rows)
