"""The one deadline that every step of a search looks at."""

import math
import time
from collections.abc import Callable


class OutOfTimeError(Exception):
    """The search's time is up. Whatever it has found so far still counts."""


class Clock:
    def __init__(self, seconds: float = math.inf, tick: Callable[[], None] = lambda: None) -> None:
        """`tick` is called before every step, so it can show that the search is alive."""
        self.seconds, self._tick = seconds, tick
        self._started = time.monotonic()

    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def left(self) -> float:
        return self.seconds - self.elapsed()

    def need(self, seconds: float = 0) -> None:
        """Stop here unless a step of this length would still end in time."""
        self._tick()
        if self.left() <= seconds:
            raise OutOfTimeError
