"""The progress bar of `tokenmirror check`, on a terminal."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

REDRAW_SECONDS = 0.1


@contextmanager
def search_progress(
    seconds: float, inputs: int | None
) -> Iterator[Callable[[str, int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    # Redrawn from here and not by a thread, because the search forks.
    bar = Progress(
        BarColumn(20),
        TimeElapsedColumn(),
        TextColumn("{task.description}"),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = bar.add_task("starting", total=1 if inputs or math.isfinite(seconds) else None)
    started = drawn = -math.inf

    def update(source: str, compared: int, found: int) -> None:
        nonlocal started, drawn
        now = time.monotonic()
        started = now if math.isinf(started) else started
        if now - drawn >= REDRAW_SECONDS:
            drawn = now
            done = max((now - started) / seconds, compared / (inputs or math.inf))
            words = f"{compared:,} compared, {found} found; trying {source}"
            bar.update(task, completed=done, description=words, refresh=True)

    with bar:
        yield update
