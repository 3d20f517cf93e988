"""Putting the same texts to the judge and to the candidate."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import regex

from .candidates.candidate import Candidate
from .candidates.protocol import Failure, Value
from .clock import Clock
from .judge import Judge

SURROGATE = regex.compile(r"\p{Cs}")
SURROGATE_PAIR = regex.compile(r"[\ud800-\udbff][\udc00-\udfff]")
# The reference cannot be interrupted, so a text is not begun unless this much time is left for it.
SECONDS_PER_CHARACTER = 10e-6
LONG = 5000


@dataclass(frozen=True)
class Mismatch:
    text: str
    call: Literal["encode", "decode"]
    """`decode` is given the ids that the reference has for the text."""
    expected: Value
    actual: Value | Failure

    @property
    def problem(self) -> str:
        return self.actual.problem if isinstance(self.actual, Failure) else "differs"

    @property
    def loses_the_process(self) -> bool:
        return self.problem not in ("differs", "raises")


class Comparer:
    def __init__(self, judge: Judge, candidate: Candidate, patience: float, clock: Clock) -> None:
        self.judge, self.candidate, self.patience, self.clock = judge, candidate, patience, clock
        self.fatal_texts: set[str] = set()
        """Texts that are known to kill or hang the candidate. The search steers round them."""

    def many(self, texts: Iterable[str], skipped: Counter[str]) -> Iterator[list[Mismatch]]:
        """Yield the mismatches of each text that can be compared, and count the others."""
        waiting = []
        for text in texts:
            self.clock.need(min(len(text), LONG) * SECONDS_PER_CHARACTER)
            if len(text) * SECONDS_PER_CHARACTER > self.clock.left():
                skipped["too_long"] += 1
            elif (ids := self.judge.ids(text)) is None:
                skipped["refused"] += 1
            elif not self._can_be_sent(text):
                skipped["surrogates"] += 1
            else:
                waiting.append((text, ids))
        while waiting:
            safe = [case for case in waiting if not any(t in case[0] for t in self.fatal_texts)]
            skipped["avoided"] += len(waiting) - len(safe)
            # All answers are in before the first is yielded: the caller has questions of its own.
            results: list[list[Mismatch]] = []
            try:
                results.extend(self._ask(safe, self.patience))
            except Exception:
                yield from results
                raise
            yield from results
            waiting = safe[len(results) :]

    def one(self, text: str, call: str, patience: float | None = None) -> Mismatch | None:
        self.clock.need(len(text) * SECONDS_PER_CHARACTER)
        if (ids := self.judge.ids(text)) is None or not self._can_be_sent(text):
            return None
        [actual] = self.candidate.ask(
            [text if call == "encode" else ids], patience or self.patience, self.clock
        )
        return self._compare(text, ids, call, actual)

    def _ask(self, cases: list[tuple[str, list[int]]], patience: float) -> Iterator[list[Mismatch]]:
        """Ask about all at once, which spares a wait for each. Ends early if the child is lost."""
        calls = ("encode", "decode")[: 1 + self.candidate.decodes]
        values = [value for case in cases for value in case[: len(calls)]]
        answers = self.candidate.ask(values, patience, self.clock)
        for text, ids in cases:
            compared = (self._compare(text, ids, *pair) for pair in zip(calls, answers))  # noqa: B905
            yield (found := [mismatch for mismatch in compared if mismatch])
            if any(mismatch.loses_the_process for mismatch in found):
                return

    def _compare(
        self, text: str, ids: list[int], call: str, actual: Value | Failure
    ) -> Mismatch | None:
        if call == "encode":
            return None if actual == ids else Mismatch(text, "encode", ids, actual)
        decoded = self.judge.tokenizer.decode(ids)
        return None if actual == decoded else Mismatch(text, "decode", decoded, actual)

    def _can_be_sent(self, text: str) -> bool:
        # JSON would deliver a pair as one character, which is another text.
        return not (SURROGATE_PAIR if self.candidate.takes_surrogates else SURROGATE).search(text)
