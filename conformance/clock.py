"""The one deadline that every step of a search looks at."""

import math
import time


class OutOfTimeError(Exception):
    """The search's time is up. Whatever it has found so far still counts."""


class Clock:
    def __init__(self, seconds: float = math.inf) -> None:
        self.seconds = seconds
        self._started = time.monotonic()

    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def left(self) -> float:
        return self.seconds - self.elapsed()

    def need(self, seconds: float = 0) -> None:
        """Stop here unless a step of this length would still end in time."""
        if self.left() <= seconds:
            raise OutOfTimeError
