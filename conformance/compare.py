"""Putting the same inputs to the judge and to the candidate."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, cast

import regex

from ..reference.pipeline import Span
from .candidates.candidate import Candidate
from .candidates.protocol import Answer, Failure, Request, Value
from .cases import Call, Case, holds
from .clock import Clock
from .differences.template import bodies
from .judge import Judge
from .mismatch import Mismatch

SURROGATE = regex.compile(r"\p{Cs}")
SURROGATE_PAIR = regex.compile(r"[\ud800-\udbff][\udc00-\udfff]")
# The reference cannot be interrupted, so a text is not begun unless this much time is left for it.
SECONDS_PER_CHARACTER = 10e-6
COST_WITH_SPANS = 3
LONG = 5000
# Thousands of lists of ids can hit one fault, and each loss costs a new start or a timeout.
MOST_LOSSES_TO_IDS = 10


class Question(NamedTuple):
    request: Request
    expected: Value


class Comparer:
    def __init__(self, judge: Judge, candidate: Candidate, patience: float, clock: Clock) -> None:
        self.judge, self.candidate, self.patience, self.clock = judge, candidate, patience, clock
        self.fatal: set[Case] = set()
        """Inputs that are known to kill or hang the candidate. The search steers round them."""
        self.calls: list[Call] = [c for c in ("encode", "decode", "spans") if candidate.offers(c)]
        self._pace = SECONDS_PER_CHARACTER * (COST_WITH_SPANS if "spans" in self.calls else 1)
        self._losses_to_ids = 0

    def many(self, cases: Iterable[Case], skipped: Counter[str]) -> Iterator[list[Mismatch]]:
        """Yield the mismatches of each input that can be compared, and count the others."""
        waiting = []
        for case in cases:
            self.clock.need(min(len(case), LONG) * self._pace)
            if len(case) * self._pace > self.clock.left():
                skipped["too_long"] += 1
            elif not (questions := self._questions(case, self.calls)):
                skipped["refused"] += 1
            elif not self._can_be_sent(case):
                skipped["surrogates"] += 1
            else:
                waiting.append((case, questions))
        while waiting:
            safe = [each for each in waiting if not self._is_avoided(each[0])]
            skipped["avoided"] += len(waiting) - len(safe)
            # All answers are in before the first is yielded: the caller has questions of its own.
            results: list[list[Mismatch]] = []
            try:
                results.extend(self._ask(safe, self.patience))
            except Exception:
                yield from results
                raise
            yield from results
            self._losses_to_ids += sum(
                m.loses_the_process for each in results for m in each if isinstance(m.case, tuple)
            )
            waiting = safe[len(results) :]

    def one(self, case: Case, call: Call, patience: float | None = None) -> Mismatch | None:
        self.clock.need(len(case) * self._pace)
        questions = self._questions(case, ["encode", call] if call == "spans" else [call])
        if not questions or not self._can_be_sent(case):
            return None
        [found] = self._ask([(case, questions)], patience or self.patience)
        return next((mismatch for mismatch in found if mismatch.call == call), None)

    def expected(self, case: Case, call: Call) -> Value | None:
        return next((question.expected for question in self._questions(case, [call])), None)

    def _questions(self, case: Case, calls: Iterable[Call]) -> list[Question]:
        """Return those that the reference has an answer to."""
        judge, questions = self.judge, []
        if (ids := judge.ids(case) if isinstance(case, str) else list(case)) is None:
            return []
        for call in calls:
            if call == "decode" and (decoded := judge.decoded(ids)) is not None:
                questions.append(Question(Request(call, ids), decoded))
            elif call == "encode" and isinstance(case, str):
                questions.append(Question(Request(call, case), ids))
            elif call == "spans" and isinstance(case, str) and (unit := self.candidate.span_unit):
                questions.append(Question(Request(call, case), judge.spans(case, unit)))
        return questions

    def _ask(
        self, cases: list[tuple[Case, list[Question]]], patience: float
    ) -> Iterator[list[Mismatch]]:
        """Ask about all at once, which spares a wait for each. Ends early if the child is lost."""
        requests = [question.request for _, questions in cases for question in questions]
        answers = self.candidate.ask(requests, patience, self.clock)
        for case, questions in cases:
            found: list[Mismatch] = []
            for (request, expected), answer in zip(questions, answers, strict=False):
                actual = self._as_text(answer, request, expected)
                if actual != expected:
                    found.append(Mismatch(case, request.op, expected, actual))
            yield self._without_spans_of_other_ids(found)
            if any(mismatch.loses_the_process for mismatch in found):
                return

    def _as_text(self, answer: Answer, request: Request, expected: Value) -> Value | Failure:
        """Bytes that are no UTF-8 are right if they are the pieces' own, less an added space."""
        if not isinstance(answer, bytes):
            return answer
        text = answer.decode(errors="replace")
        if text.encode() == answer:
            return text
        whole = b"".join(map(self.judge.anatomy.surface, cast(list[int], request.given)))
        return expected if answer in (whole, whole.removeprefix(b" ")) else text

    def _without_spans_of_other_ids(self, found: list[Mismatch]) -> list[Mismatch]:
        """Wrong ids have other spans, and that is no second fault. A wrong template spoils none."""
        if not (len(found) > 1 and found[0].call == "encode" and found[-1].call == "spans"):
            return found
        (ids, *_, spans), others = found, found[:-1]
        if isinstance(spans.actual, Failure):
            return others if ids.problem == spans.problem == "raises" else found
        if isinstance(ids.actual, Failure) or len(spans.actual) != len(ids.actual):
            return others
        expected, actual = cast(list[int], ids.expected), cast(list[int], ids.actual)
        ours, theirs = bodies(ids.text, expected, actual, self.judge)
        if expected[ours] != actual[theirs] or spans.expected[ours] == spans.actual[theirs]:
            return others
        in_our_template = cast(list[Span], spans.expected[:])
        in_our_template[ours] = cast(list[Span], spans.actual[theirs])
        return [*others, Mismatch(spans.case, "spans", spans.expected, in_our_template)]

    def _is_avoided(self, case: Case) -> bool:
        given_up = isinstance(case, tuple) and self._losses_to_ids >= MOST_LOSSES_TO_IDS
        return given_up or any(holds(case, fatal) for fatal in self.fatal)

    def _can_be_sent(self, case: Case) -> bool:
        # JSON would deliver a pair as one character, which is another text.
        unsendable = SURROGATE_PAIR if self.candidate.takes_surrogates else SURROGATE
        return not (isinstance(case, str) and unsendable.search(case))
