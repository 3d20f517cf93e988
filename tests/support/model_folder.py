"""The folders that scripts/fetch_models.py fills."""

import os
from pathlib import Path

import pytest

LEFT_OUT = "is named in TOKENMIRROR_LEAVE_OUT"


class ModelFolder:
    """`folder / name` is a path, unless that model is left out: then the test is skipped."""

    def __init__(self, group, root):
        self.group = group
        self.path = Path(os.environ.get(f"TOKENMIRROR_{group.upper()}") or root / f".{group}")
        self.path = self.path.resolve()
        if not self.path.is_dir():
            pytest.skip(f"{self.path} is not there; run scripts/fetch_models.py")

    def __truediv__(self, name):
        model = f"{self.group}/{name.partition('/')[0]}"
        if model in os.environ.get("TOKENMIRROR_LEAVE_OUT", "").split():
            pytest.skip(f"{model} {LEFT_OUT}")
        return self.path / name
