"""One check from start to end: try texts, and shrink those that fail, until a limit is reached."""

import math
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from .candidates.candidate import Candidate
from .candidates.choose import start
from .clock import Clock, OutOfTimeError
from .compare import Comparer
from .findings import Findings
from .inputs import ASKED_FOR, Sources, in_turns, sources_for
from .inputs.corpus import corpus_files
from .judge import Judge
from .result import Result
from .settings import Settings

Progress = Callable[[str, int, int], None]
"""Is told the source of inputs, how many have been compared, and how many faults found."""


def check(settings: Settings, progress: Progress = lambda *_: None) -> Result:
    """Raise if the check cannot begin. What stops it later is in the result, with the findings."""
    corpus = corpus_files(settings.corpus)
    judge = Judge(
        settings.model,
        kind=settings.kind,
        corrected=settings.corrected,
        parse_special=settings.parse_special,
        **settings.loading,
    )
    candidate = start(settings.against, judge, settings.timeout)
    try:
        # Before the clock starts, since going through a large vocabulary takes seconds.
        if settings.only is None:
            sources = sources_for(judge, settings.seed, corpus, settings.exhaustive)
        else:
            sources = {"only": iter([settings.only])}
        return _Search(settings, judge, candidate, progress).run(sources)
    finally:
        candidate.stop()


class _Search:
    def __init__(
        self, settings: Settings, judge: Judge, candidate: Candidate, progress: Progress
    ) -> None:
        self._settings, self._progress = settings, progress
        self._clock = Clock(settings.time_limit)
        # The end is kept for trying the findings in a new process.
        kept = min(2 * candidate.start_seconds + 0.1, settings.time_limit / 4)
        searching = Clock(settings.time_limit - kept, self._show_progress)
        self._comparer = Comparer(judge, candidate, settings.timeout, searching)
        self._findings = Findings(self._comparer)
        self._source = ""
        self._compared: Counter[str] = Counter()
        self._skipped: Counter[str] = Counter()

    def run(self, sources: Sources) -> Result:
        settings, judge = self._settings, self._comparer.judge
        stopped_by: BaseException | None = None
        try:
            with suppress(OutOfTimeError):
                self._try_texts(sources)
            self._refuse_a_pass_in_silence()
            with suppress(OutOfTimeError):
                self._findings.repeat_in_new_process(self._clock)
        except (ValueError, OSError, KeyboardInterrupt) as error:
            stopped_by = error
        ignoring = settings.ignore_unicode_version
        findings = sorted(self._findings.all(), key=lambda finding: finding.newer_unicode)
        return Result(
            settings=settings,
            judge=judge,
            candidate_name=self._comparer.candidate.name,
            decodes=self._comparer.candidate.decodes,
            findings=[f for f in findings if not (ignoring and f.newer_unicode)],
            ignored=sum(f.count for f in findings if ignoring and f.newer_unicode),
            unexamined=self._findings.unexamined,
            compared=self._compared,
            skipped=+self._skipped,
            unfinished=[name for name in ASKED_FOR if name in sources],
            seconds=self._clock.elapsed(),
            stopped_by=stopped_by,
        )

    def _try_texts(self, sources: Sources) -> None:
        limit = self._settings.inputs
        asked_for = sources.keys() & ASKED_FOR
        ends_with_them = asked_for and not limit and math.isinf(self._settings.time_limit)
        for source, texts in in_turns(sources):
            self._source = source
            room = limit - self._compared.total() - self._skipped.total() if limit else len(texts)
            if room <= 0 or (ends_with_them and not asked_for & sources.keys()):
                return
            for mismatches in self._comparer.many(texts[:room], self._skipped):
                self._compared[source] += 1
                for mismatch in mismatches:
                    self._findings.add(mismatch, source, self._compared.total())
            if room < len(texts):
                return

    def _refuse_a_pass_in_silence(self) -> None:
        """In a search shorter than the timeout, a hang would otherwise go for conformance."""
        silence = self._comparer.candidate.silence
        if silence and silence.elapsed() > self._clock.elapsed() / 2 and not self._findings.all():
            raise ValueError(
                f"the time ran out after the candidate had been silent for "
                f"{silence.elapsed():.1f} s; allow more seconds, or a shorter timeout"
            )

    def _show_progress(self) -> None:
        self._progress(self._source, self._compared.total(), len(self._findings.all()))
