"""`tokenmirror check`."""

import signal
import sys
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from . import options
from .loading import Loading, with_loading_flags
from .output_file import STANDARD_OUTPUT, check_writable, even_if_unread, save
from .search_progress import search_progress
from .system import ENDING_SIGNALS
from .terminal import note

if TYPE_CHECKING:
    from ..conformance.settings import Settings

MISMATCH, NOT_RUN, INTERRUPTED = 1, 2, 130

SeedOption = Annotated[int, typer.Option("--seed", metavar="N", help="For the random inputs.")]


@with_loading_flags
def check(
    model: options.ModelOption = None,
    kind: options.KindOption = None,
    against: Annotated[
        str,
        typer.Option(
            metavar="CANDIDATE",
            help="fast, tiktoken, tokenizers, transformers, sentencepiece, fastokens, "
            "gigatoken, llama.cpp:FILE.gguf, py:MODULE:NAME or 'cmd:PROGRAM ARGS'.",
        ),
    ] = "fast",
    seconds: Annotated[
        float | None,
        typer.Option(
            metavar="N",
            help="Limit on the whole search. Default: 20, if nothing else limits it.",
        ),
    ] = None,
    inputs: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Stop after this many inputs. Default: 10,000 with a baseline and no other limit.",
        ),
    ] = None,
    seed: SeedOption = 0,
    corpus: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Also try this UTF-8 file, or folder. May be repeated."),
    ] = None,
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="Also sweep every code point.")
    ] = False,
    only: Annotated[
        str | None, typer.Option(metavar="JSON", help="Try only this text, or this list of ids.")
    ] = None,
    ignore_unicode_version: Annotated[
        bool,
        typer.Option(
            "--ignore-unicode-version", help="Leave out what only a newer Unicode version causes."
        ),
    ] = False,
    timeout: Annotated[
        float, typer.Option(metavar="N", help="Seconds of silence that count as a hang.")
    ] = 2.0,
    corrected: options.CorrectedOption = False,
    parse_special: options.ParseSpecialOption = False,
    add_special: options.AddSpecialOption = False,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Pass the known differences that this file lists."),
    ] = None,
    write_baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write what is found as a baseline.")
    ] = None,
    json_file: Annotated[
        Path | None, typer.Option("--json", metavar="FILE", help="Write the report as JSON.")
    ] = None,
    junit_file: Annotated[
        Path | None, typer.Option("--junit", metavar="FILE", help="Write it as JUnit XML.")
    ] = None,
    *,
    loading: Loading,
) -> None:
    """Find the smallest inputs that a tokenizer gets wrong.

    Exits with 0 if it conforms, 1 on a mismatch that no baseline has, and 2 if the check could
    not be run.
    """
    from ..conformance import search
    from ..conformance.baseline.record import baseline_of
    from ..conformance.reports.machine import json_report, junit_report
    from ..conformance.reports.spelling import from_argument
    from ..conformance.reports.text import text_report
    from ..conformance.settings import Settings

    settings = Settings(
        against=against,
        model=options.model_or_demo(model),
        kind=kind,
        corrected=corrected,
        loading=loading,
        parse_special=parse_special,
        add_special=add_special,
        seconds=seconds,
        inputs=inputs,
        seed=seed,
        corpus=corpus or (),
        exhaustive=exhaustive,
        ignore_unicode_version=ignore_unicode_version,
        timeout=timeout,
        only=None if only is None else from_argument(only),
        baseline=baseline,
        writes_baseline=write_baseline is not None,
    )
    outputs = {"--json": json_file, "--junit": junit_file, "--write-baseline": write_baseline}
    _check_outputs({flag: path for flag, path in outputs.items() if path}, settings)
    for ending in ENDING_SIGNALS:  # which would leave a hung candidate running
        if signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, signal.default_int_handler)
    with search_progress(settings.time_limit, settings.input_limit) as progress:
        result = search.check(settings, progress)
    try:
        stream = sys.stderr if STANDARD_OUTPUT in outputs.values() else sys.stdout
        with even_if_unread():  # the exit status must still be the verdict
            print(text_report(result), file=stream, flush=True)
    finally:
        new_baseline = None if result.error else write_baseline  # half a search would miss faults
        reports = (json_file, json_report), (junit_file, junit_report), (new_baseline, baseline_of)
        for path, report in reports:
            if path:
                with even_if_unread():
                    save(path, report(result))
    if result.error:
        note(f"error: {result.error}" + ", so no baseline was written" * bool(write_baseline))
    if result.findings:
        raise typer.Exit(MISMATCH)
    if result.error:
        raise typer.Exit(
            INTERRUPTED if isinstance(result.stopped_by, KeyboardInterrupt) else NOT_RUN
        )


def _check_outputs(paths: dict[str, Path], settings: "Settings") -> None:
    for (flag, path), (other_flag, other) in combinations(paths.items(), 2):
        if path.resolve() == other.resolve():
            raise ValueError(f"{flag} and {other_flag} name the same file")
    for flag, path in paths.items():
        # A baseline is read whole before the search, so the new one may take its place.
        kept = [settings.baseline] if settings.baseline and flag != "--write-baseline" else []
        check_writable(path, inputs=[*settings.files_read, *kept])
