"""What a check is asked to do."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..reference.fork_safety import lazy
from ..reference.formats.model_file import PathLike
from ..reference.storage.finding import find_source
from .candidates.llama_cpp import LLAMA_CPP
from .cases import Case
from .inputs.corpus import corpus_files

DEFAULT_SECONDS = 20.0
DEFAULT_TIMEOUT = 2.0
INPUTS_WITH_BASELINE = 10_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    against: object
    model: PathLike
    kind: str | None = None
    corrected: bool = False
    loading: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The other keywords for `load`. They may hold the Hub's token."""
    parse_special: bool = False
    add_special: bool = False
    seconds: float | None = None
    inputs: int | None = None
    seed: int = 0
    corpus: Sequence[PathLike] = ()
    exhaustive: bool = False
    ignore_unicode_version: bool = False
    timeout: float = DEFAULT_TIMEOUT
    only: Case | None = None
    baseline: PathLike | None = None
    writes_baseline: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.model, str | os.PathLike):
            given = type(self.model).__name__
            raise TypeError(f"the model, after the candidate, is a name or a path, not a {given}")
        if self.inputs is not None and not hasattr(self.inputs, "__index__"):
            raise TypeError(f"inputs must be an int, not {self.inputs!r}")
        for name in "seconds", "inputs", "timeout":
            value = getattr(self, name)
            if value is not None and not value > 0:
                raise ValueError(f"{name} must be more than 0, not {value!r}")
        if self.only is not None and (self.corpus or self.exhaustive):
            raise ValueError(
                "`only` checks one input, so it cannot go with `corpus` or `exhaustive`"
            )
        if self.only is not None and self.writes_baseline:
            raise ValueError(
                "`only` checks one input, which is too little to write a baseline from"
            )

    @lazy
    def files_read(self) -> list[PathLike]:
        source = find_source(self.model, kind=self.kind, **self.loading)
        named = isinstance(self.against, str) and self.against.startswith(LLAMA_CPP)
        gguf = [str(self.against).removeprefix(LLAMA_CPP)] if named else []
        return [*corpus_files(self.corpus), *source.paths, *gguf]

    @property
    def input_limit(self) -> int | None:
        """Against the clock, a faster machine would meet differences that a baseline lacks."""
        has_baseline = self.writes_baseline or self.baseline is not None
        has_limit = self.inputs or self.seconds or self.exhaustive or self.only is not None
        return INPUTS_WITH_BASELINE if has_baseline and not has_limit else self.inputs

    @property
    def time_limit(self) -> float:
        if self.seconds is not None:
            return self.seconds
        return math.inf if self.exhaustive or self.input_limit else DEFAULT_SECONDS
