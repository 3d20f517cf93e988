"""One check from start to end: try inputs, and shrink those that fail, until a limit is reached."""

import math
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from .baseline.file import Entry, read_baseline
from .baseline.replay import Gone, replay
from .candidates.candidate import Candidate
from .candidates.choose import start
from .clock import Clock, OutOfTimeError
from .compare import Comparer
from .diagnosis.flags import explaining_flag
from .findings import Findings
from .inputs import ASKED_FOR, Sources, id_sources_for, in_turns, sources_for
from .inputs.corpus import corpus_files
from .inputs.ids import Groups, groups_of
from .judge import Judge
from .result import Result
from .settings import Settings
from .witness import Trials

WORD = re.compile(r"\s?\S+")
MOST_WORDS = 100_000
"""So many are remembered as tried."""

Progress = Callable[[str, int, int], None]
"""Is told the source of inputs, how many have been compared, and how many faults found."""


def judge_for(settings: Settings) -> Judge:
    return Judge(
        settings.model,
        kind=settings.kind,
        corrected=settings.corrected,
        parse_special=settings.parse_special,
        add_special=settings.add_special,
        **settings.loading,
    )


def check(
    settings: Settings, progress: Progress = lambda *_: None, judge: Judge | None = None
) -> Result:
    """Raise if the check cannot begin. What stops it later is in the result, with the findings.

    Checks of one model can share what `judge_for` gives.
    """
    corpus = corpus_files(settings.corpus)
    judge = judge or judge_for(settings)
    baseline = [] if settings.baseline is None else read_baseline(settings.baseline, judge)
    candidate = start(settings.against, judge, settings.timeout)
    try:
        if isinstance(settings.only, tuple) and not candidate.decodes:
            raise ValueError("`only` gives ids, but the candidate does not decode")
        # Before the clock starts, since going through a large vocabulary takes seconds.
        needs_ids = candidate.decodes and (baseline or not isinstance(settings.only, str))
        groups = groups_of(judge) if needs_ids else {}
        if settings.only is None:
            sources = sources_for(judge, settings.seed, corpus, settings.exhaustive)
            sources |= id_sources_for(judge, groups, settings.seed) if groups else {}
        else:
            sources = {"only": iter([settings.only])}
        return _Search(settings, judge, candidate, groups, progress).run(sources, baseline)
    finally:
        candidate.stop()


class _Search:
    def __init__(
        self,
        settings: Settings,
        judge: Judge,
        candidate: Candidate,
        groups: Groups,
        progress: Progress,
    ) -> None:
        self._settings, self._progress = settings, progress
        self._clock = Clock(tick=self._show_progress)
        self._comparer = Comparer(judge, candidate, settings.timeout, self._clock)
        self._trials = Trials(self._comparer, [ids[0] for ids in groups.values()])
        self._findings = Findings(
            self._trials, thorough=settings.writes_baseline, as_given=settings.only is not None
        )
        self._source = "baseline"
        self._words: set[str] = set()
        self._compared: Counter[str] = Counter()
        self._skipped: Counter[str] = Counter()

    def run(self, sources: Sources, baseline: list[Entry]) -> Result:
        stopped_by: BaseException | None = None
        gone: list[Gone] = []
        try:
            gone = replay(baseline, self._trials, self._findings)
            self._start_the_clock()
            with suppress(OutOfTimeError):
                self._try_inputs(sources)
            self._refuse_a_pass_in_silence()
            with suppress(OutOfTimeError):
                self._findings.repeat_in_new_process(self._clock)
        except (ValueError, OSError, KeyboardInterrupt) as error:
            stopped_by = error
        return self._result(sources, baseline, gone, stopped_by)

    def _start_the_clock(self) -> None:
        limit = self._settings.time_limit
        self._clock = Clock(limit)
        # The end is kept for trying the findings in a new process.
        kept = min(2 * self._comparer.candidate.start_seconds + 0.1, limit / 4)
        self._comparer.clock = Clock(limit - kept, self._show_progress)

    def _result(
        self,
        sources: Sources,
        baseline: list[Entry],
        gone: list[Gone],
        stopped_by: BaseException | None,
    ) -> Result:
        settings, judge, seconds = self._settings, self._comparer.judge, self._clock.elapsed()
        found = sorted(self._findings.new(), key=lambda finding: finding.newer_unicode)
        ignored = [f for f in found if settings.ignore_unicode_version and f.newer_unicode]
        found = [finding for finding in found if finding not in ignored]
        # What does not happen every time cannot be told from a new fault, so no baseline has it.
        writes = settings.writes_baseline and not stopped_by
        accepted = [finding for finding in found if writes and finding.repeatable is not False]
        for finding in () if stopped_by else found:
            finding.flag = (
                None if finding.newer_unicode else explaining_flag(finding.witness, judge)
            )
        return Result(
            settings=settings,
            judge=judge,
            candidate_name=self._comparer.candidate.name,
            calls=self._comparer.calls,
            findings=[finding for finding in found if finding not in accepted],
            known=self._findings.known(),
            accepted=accepted,
            baseline=baseline,
            open_faults=self._findings.open_faults,
            gone=gone,
            ignored=sum(finding.count for finding in ignored),
            unexamined=self._findings.unexamined,
            compared=self._compared,
            skipped=+self._skipped,
            unfinished=[name for name in ASKED_FOR if name in sources],
            seconds=seconds,
            stopped_by=stopped_by,
        )

    def _try_inputs(self, sources: Sources) -> None:
        limit = self._settings.input_limit
        asked_for = sources.keys() & ASKED_FOR
        ends_with_them = asked_for and not limit and math.isinf(self._settings.time_limit)
        for source, cases in in_turns(sources):
            self._source = source
            room = limit - self._compared.total() - self._skipped.total() if limit else len(cases)
            if room <= 0 or (ends_with_them and not asked_for & sources.keys()):
                return
            for mismatches in self._comparer.many(cases[:room], self._skipped):
                self._compared[source] += 1
                if mismatches:
                    self._findings.add(mismatches, source, self._compared.total())
                if mismatches and source in ASKED_FOR:
                    self._try_each_word(mismatches[0].text)
            if room < len(cases):
                return

    def _try_each_word(self, text: str) -> None:
        """A failure leaves the rest of a text unjudged, and so do wrong ids its spans.

        The kit's own texts overlap, but a corpus or the sweep may have a word just once.
        """
        words = [word for word in dict.fromkeys(WORD.findall(text)) if word not in self._words]
        self._words.update(words[: MOST_WORDS - len(self._words)])
        for mismatches in self._comparer.many(words, Counter()):
            self._findings.add(mismatches, self._source, self._compared.total(), counts=False)

    def _refuse_a_pass_in_silence(self) -> None:
        """In a search shorter than the timeout, a hang would otherwise go for conformance."""
        silence = self._comparer.candidate.silence
        if silence and silence.elapsed() > self._clock.elapsed() / 2 and not self._findings.new():
            raise ValueError(
                f"the time ran out after the candidate had been silent for "
                f"{silence.elapsed():.1f} s; allow more seconds, or a shorter timeout"
            )

    def _show_progress(self) -> None:
        self._progress(self._source, self._compared.total(), len(self._findings.new()))
