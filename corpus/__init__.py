"""Tokenizing whole corpora, in bounded memory.

    inputs → reading, tables → documents → encoding → tally → writers → output
             one thread a lane   many threads at once   one thread, in order

lanes.py runs the middle of that on this machine, and cluster.py on others, a shard at a time.
Up to `documents`, nothing needs a tokenizer. Training has word_counts.py in place of `encoding`,
and steps.py has what the two share.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:  # `reference` imports this module, to export its function
    from ..reference.formats.model_file import PathLike
    from ..reference.tokenizer import Tokenizer


def tokenize_files(
    tokenizer: Tokenizer,
    inputs: PathLike | Iterable[PathLike],
    prefix: PathLike,
    *,
    lines: bool = False,
    separator: str | None = None,
    field: str | None = None,
    encoding: str = "utf-8",
    eos: bool = False,
    parse_special: bool = False,
    add_special: bool = False,
    on_error: Literal["stop", "skip"] = "stop",
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int | None], object] | None = None,
    format: Literal["npy", "megatron"] = "npy",
) -> dict[str, Any]:
    """Write PREFIX.ids.npy, PREFIX.offsets.npy and PREFIX.manifest.json. Return the manifest.

    With `format="megatron"`, PREFIX.bin and PREFIX.idx take the place of the first two.

    Inputs are files, compressed or not, folders, and "-" for standard input. A file is one
    document, unless it is divided by `lines` or at a `separator`, or is JSON Lines, Parquet or
    Arrow with the text in `field`. `scheduler` is the address of a Dask cluster that sees the same
    paths. `progress` is given the bytes of input done so far, and their total if that is known.
    """
    from ..reference.fork_safety import NO_FORK

    with NO_FORK:  # imported here, so that importing tokenmirror does not import numpy
        from ..reference.engine import check_parse_special
        from .job import Job, ends_with_eos
        from .options import Options
        from .run import run

    check_parse_special(parse_special)
    flags = ends_with_eos(tokenizer, eos), bool(parse_special), bool(add_special)
    options = Options(bool(lines), separator, field, encoding, *flags)
    return run(
        Job(tokenizer, options, on_error, threads, format), inputs, prefix, scheduler, progress
    )
