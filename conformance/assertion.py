"""The check as an assertion, for a test suite."""

import os
import warnings
from collections.abc import Iterable, Mapping
from operator import index
from pathlib import Path

from ..reference.formats.model_file import PathLike, write_text
from .baseline.record import baseline_of
from .reports.text import gone_lines, text_report
from .search import check
from .settings import DEFAULT_TIMEOUT, Settings


def assert_conforms(
    candidate: object,
    model: PathLike,
    *,
    kind: str | None = None,
    corrected: bool = False,
    pattern: str | None = None,
    special_tokens: Mapping[str, int] | None = None,
    revision: str | None = None,
    subfolder: str | None = None,
    token: str | bool | None = None,
    local_files_only: bool = False,
    parse_special: bool = False,
    add_special: bool = False,
    seconds: float | None = None,
    inputs: int | None = None,
    seed: int = 0,
    corpus: PathLike | Iterable[PathLike] = (),
    exhaustive: bool = False,
    ignore_unicode_version: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    only: str | Iterable[int] | None = None,
    baseline: PathLike | None = None,
    write_baseline: PathLike | None = None,
) -> None:
    """Raise AssertionError, with the report, unless the candidate encodes as the reference does.

    The candidate is a function from text to ids, an object with `encode` and perhaps `decode` and
    `spans`, or anything that `tokenmirror check --against` takes. It runs in a fork of this
    process. The options are that command's. With `inputs` and no `seconds`, every run tries the
    same inputs.

    The differences in `baseline` pass, and a warning names those that have gone. A check that
    cannot be run, or that compares nothing, raises ValueError or OSError.

    >>> assert_conforms("fast", "demo-bpe", inputs=300)
    """
    __tracebackhide__ = True
    settings = Settings(
        against=candidate,
        model=model,
        kind=kind,
        corrected=corrected,
        loading={
            "pattern": pattern,
            "special_tokens": special_tokens,
            "revision": revision,
            "subfolder": subfolder,
            "token": token,
            "local_files_only": local_files_only,
        },
        parse_special=parse_special,
        add_special=add_special,
        seconds=seconds,
        inputs=inputs,
        seed=seed,
        corpus=[corpus] if isinstance(corpus, str | os.PathLike) else list(corpus),
        exhaustive=exhaustive,
        ignore_unicode_version=ignore_unicode_version,
        timeout=timeout,
        only=only if only is None or isinstance(only, str) else tuple(map(index, only)),
        baseline=baseline,
        writes_baseline=write_baseline is not None,
    )
    target = None if write_baseline is None else Path(write_baseline).resolve()
    if target and any(target == Path(path).resolve() for path in settings.files_read):
        raise ValueError(f"will not write over {write_baseline}, which is also an input")
    result = check(settings)
    if isinstance(result.stopped_by, KeyboardInterrupt):
        raise result.stopped_by
    if target and not result.error:
        write_text(target, baseline_of(result))
    if result.findings:
        raise AssertionError(f"the candidate does not conform\n\n{text_report(result)}")
    if result.error:
        raise result.stopped_by or ValueError(result.error)
    if result.gone and not target:
        warnings.warn("\n".join(gone_lines(result)), stacklevel=2)
