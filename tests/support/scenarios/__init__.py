"""Calls that run on a source tokenizer, to be recorded, and on both halves, to be compared.

A scenario is a generator of `Case`s. It gets `api`, which has the mirror classes by name and is the
sources or a half; the model's path; and an empty folder. Each case is called before the next is
asked for, so cases may share state and loop variables. Every module in this folder is found by
itself. scripts/record_golden.py imports them without tokenmirror's dependencies.
"""

import importlib
import pkgutil
import runpy
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[3]
GOLDEN = ROOT / "tests" / "golden"
DEMOS = ROOT / "reference" / "demos"
TEXTS = runpy.run_path(str(ROOT / "conformance" / "golden.py"))["golden_texts"]()

_scenarios = []


@dataclass(frozen=True)
class Departure:
    """Why we differ from the source on purpose. Only the recorder calls `expected`."""

    why: str
    expected: Callable
    kills_source: bool = False


@dataclass(frozen=True)
class Case:
    name: str
    call: Callable
    text: str = ""
    """The input, so that the record can say if the result depends on the Unicode version."""
    departure: Departure | None = None


@dataclass(frozen=True)
class Scenario:
    name: str
    cases: Callable
    model: str
    """A demo's name, or a path within TOKENMIRROR_MODELS."""
    oracles: tuple
    """The distributions whose versions the record names."""
    torch: bool
    uses_engine: bool

    @property
    def record_path(self):
        return GOLDEN / f"{self.name}.json"

    @property
    def needs_real_model(self):
        return not self.model.startswith("demo-")

    def model_path(self, models):
        return models / self.model if self.needs_real_model else DEMOS / self.model


def scenario(name, *, models, oracles, torch=False, uses_engine=True):
    """Register a generator once for each of `models`, a dict of paths by label."""

    def register(cases):
        for label, model in models.items():
            _scenarios.append(
                Scenario(f"{name}-{label}", cases, model, tuple(oracles), torch, uses_engine)
            )
        return cases

    return register


def all_scenarios():
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return list(_scenarios)


def raising(error):
    """Return an `expected` for a departure that is an exception."""

    def expected():
        raise error

    return expected
