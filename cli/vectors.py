"""`tokenmirror vectors`."""

from pathlib import Path
from typing import Annotated

import typer

from . import options
from .check import SeedOption
from .loading import Loading, with_loading_flags
from .output_file import check_writable, save


@with_loading_flags
def vectors(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write; - to print.")
    ],
    model: options.ModelOption = None,
    kind: options.KindOption = None,
    count: Annotated[int, typer.Option(min=1, metavar="N", help="How many vectors.")] = 10_000,
    seed: SeedOption = 0,
    corrected: options.CorrectedOption = False,
    parse_special: options.ParseSpecialOption = False,
    add_special: options.AddSpecialOption = False,
    *,
    loading: Loading,
) -> None:
    """Write test vectors as JSON Lines, with each stage's result."""
    from ..conformance.judge import Judge
    from ..conformance.vectors import vectors_text

    model = options.model_or_demo(model)
    judge = Judge(
        model,
        kind=kind,
        corrected=corrected,
        parse_special=parse_special,
        add_special=add_special,
        **loading,
    )
    check_writable(output, inputs=judge.source.paths)
    save(output, vectors_text(judge, count, seed))
