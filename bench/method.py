"""How everything here is measured: the documents, the race between sides, and the ratios."""

import gc
import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

DOCUMENT_BYTES = 4096
OURS = "tokenmirror"
OUT_OF_THE_RACE = 1.5
"""A peer that needs this many times as long as another, in both passes, is not timed again."""

Row = dict[str, str]


@dataclass(frozen=True)
class Setting:
    corpus_folder: Path
    models: Path
    sources: Path | None
    zoo: Path
    runs: int
    only_corpora: tuple[str, ...] = ()
    only_models: tuple[str, ...] = ()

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
    timed_run: Callable[[Any, list[Any]], Any] | None = None
    """In place of `run`, where a user would not keep all the results."""


class Seconds(NamedTuple):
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

    The first round also checks the results.
    """
    digests: dict[str, bytes] = {}
    times: dict[str, list[Seconds]] = {}
    for name, side in sides.items():
        digests[name], seconds = _round(side, inputs, fresh, checks=True)
        if digests[name] == digests[OURS]:
            times[name] = [seconds]
        else:
            print(f"{name} gives other results, and is left out", file=sys.stderr)
    if len(times) < 2:
        raise SystemExit(f"no other side gives {OURS}'s results")
    best = Seconds(*map(min, zip(*(times[name][0] for name in times if name != OURS), strict=True)))
    close = [name for name in times if name == OURS or _is_close(times[name][0], best)]
    for _ in range(runs - 1):
        for name in close:
            times[name].append(_round(sides[name], inputs, fresh, checks=False)[1])
    return {name: Seconds(*map(median, zip(*each, strict=True))) for name, each in times.items()}


def _is_close(own: Seconds, best: Seconds) -> bool:
    return own.first < OUT_OF_THE_RACE * best.first or own.repeat < OUT_OF_THE_RACE * best.repeat


def _round(
    side: Side, inputs: Sequence[Any], fresh: Callable[[Any], Any], *, checks: bool
) -> tuple[bytes, Seconds]:
    load, tokenizer = timed(side.load)
    run = side.timed_run or side.run
    first = timed(run, tokenizer, list(map(fresh, inputs)))[0]
    repeat, result = timed(run, tokenizer, list(map(fresh, inputs)))
    if checks and side.timed_run:
        result = side.run(tokenizer, list(map(fresh, inputs)))
    return _digest(side.rows(result)) if checks else b"", Seconds(load, first, repeat)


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


def timed(call: Callable[..., Any], *args: Any) -> tuple[float, Any]:
    gc.collect()
    start = perf_counter()
    result = call(*args)
    return perf_counter() - start, result


def _digest(rows: Iterable[Sequence[int] | str]) -> bytes:
    import numpy as np  # only here, so that the table of memory charges it to those who need it

    digest = hashlib.sha256()
    for row in rows:
        digest.update(
            row.encode() if isinstance(row, str) else np.asarray(row, np.uint32).tobytes()
        )
        digest.update(b"\xff" * 4)
    return digest.digest()
