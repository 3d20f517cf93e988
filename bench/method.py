"""How everything here is measured: the documents, the race between sides, and the ratios."""

import gc
import hashlib
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

DOCUMENT_BYTES = 4096
OURS = "tokenmirror"

Row = dict[str, str]


@dataclass(frozen=True)
class Setting:
    corpus_folder: Path
    models: Path
    sources: Path | None
    runs: int
    only_corpora: tuple[str, ...] = ()

    def corpus_names(self) -> list[str]:
        names = sorted(path.stem for path in self.corpus_folder.glob("*.txt"))
        return [name for name in names if name in (self.only_corpora or names)]

    def documents(self, corpus: str, leave_out: Iterable[str] = ()) -> list[bytes]:
        """Cut a corpus at line ends, less the documents that spell a special token."""
        data = (self.corpus_folder / f"{corpus}.txt").read_bytes()
        documents, start = [], 0
        while start < len(data):
            end = data.find(b"\n", start + DOCUMENT_BYTES) + 1 or len(data)
            documents.append(data[start:end])
            start = end
        spellings = [token.encode() for token in leave_out]
        return [d for d in documents if not any(spelling in d for spelling in spellings)]


@dataclass(frozen=True)
class Table:
    rows: Callable[[Setting], Iterator[Row]]
    threads: int
    against_sources: bool


TABLES: dict[str, Table] = {}


def table(name: str, *, threads: int = 1, against_sources: bool = False) -> Callable[[Any], Any]:
    """Register a generator of rows. Its docstring is the caption. It imports peers itself."""

    def register(rows: Callable[[Setting], Iterator[Row]]) -> Any:
        TABLES[name] = Table(rows, threads, against_sources)
        return rows

    return register


@dataclass(frozen=True)
class Side:
    load: Callable[[], Any]
    run: Callable[[Any, list[Any]], Any]
    """Takes what `load` gave, and the inputs."""
    rows: Callable[[Any], Iterable[Sequence[int] | str]] = iter
    """Turns what `run` gave into each input's ids or text, to be compared. It is not timed."""


@dataclass(frozen=True)
class Seconds:
    load: float
    first: float
    repeat: float


def race(
    sides: Mapping[str, Side],
    inputs: Sequence[Any],
    runs: int,
    fresh: Callable[[Any], Any] = bytes.decode,
) -> dict[str, Seconds]:
    """Return each side's median times. Sides alternate, and one that differs from ours is out.

    An uncounted first round checks the results, and pays for what a process does only once.
    """
    digests = {name: _digest(side, list(map(fresh, inputs))) for name, side in sides.items()}
    times: dict[str, list[tuple[float, ...]]] = {
        name: [] for name in sides if digests[name] == digests[OURS]
    }
    if len(times) < 2:
        raise SystemExit(f"no other side gives {OURS}'s results")
    for _ in range(runs):
        for name in times:
            load_time, tokenizer = _timed(sides[name].load)
            passes = [_timed(sides[name].run, tokenizer, list(map(fresh, inputs)))[0] for _ in "12"]
            times[name].append((load_time, *passes))
            del tokenizer
    return {name: Seconds(*map(median, zip(*each, strict=True))) for name, each in times.items()}


def speed_row(sides: Iterable[str], seconds: Mapping[str, Seconds], size: int) -> Row:
    """Give MB/s as first pass (repeat pass), and our speed over the fastest other side's."""
    row = dict.fromkeys(sides, "other results")
    for name, taken in seconds.items():
        row[name] = f"{figure(size / 1e6 / taken.first)} ({figure(size / 1e6 / taken.repeat)})"
    return row | {"ratio": f"**{ratio(seconds, 'first')}** ({ratio(seconds, 'repeat')})"}


def ratio(seconds: Mapping[str, Seconds], phase: str) -> str:
    best = min(getattr(taken, phase) for name, taken in seconds.items() if name != OURS)
    return f"{figure(best / getattr(seconds[OURS], phase))}x"


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def _timed(call: Callable[..., Any], *args: Any) -> tuple[float, Any]:
    gc.collect()
    start = perf_counter()
    result = call(*args)
    return perf_counter() - start, result


def _digest(side: Side, inputs: list[Any]) -> bytes:
    digest = hashlib.sha256()
    for row in side.rows(side.run(side.load(), inputs)):
        digest.update(row.encode() if isinstance(row, str) else array("I", row))
        digest.update(b"\xff" * 4)
    return digest.digest()
