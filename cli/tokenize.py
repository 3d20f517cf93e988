"""`tokenmirror tokenize`."""

import json
from enum import StrEnum
from typing import Annotated

import typer

from ..explain.visible import visible
from ..reference import tokenize_files
from . import corpus_options, options
from .corpus_options import OnError
from .loading import Loading, with_loading_flags
from .terminal import note


class Format(StrEnum):
    NPY = "npy"
    MEGATRON = "megatron"


FILES_OF_IDS = {Format.NPY: "ids.npy", Format.MEGATRON: "bin"}


@with_loading_flags
def tokenize(
    inputs: corpus_options.InputsArgument = None,
    *,
    prefix: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="PREFIX",
            help="Write PREFIX.ids.npy, PREFIX.offsets.npy and PREFIX.manifest.json.",
        ),
    ],
    format: Annotated[
        Format, typer.Option(help="megatron: PREFIX.bin and PREFIX.idx in place of the arrays.")
    ] = Format.NPY,
    model: options.ModelOption = None,
    kind: options.KindOption = None,
    corrected: options.CorrectedOption = False,
    lines: corpus_options.LinesOption = False,
    separator: corpus_options.SeparatorOption = None,
    field: corpus_options.FieldOption = None,
    encoding: options.EncodingOption = "utf-8",
    eos: Annotated[bool, typer.Option("--eos", help="End each document with the EOS id.")] = False,
    parse_special: options.ParseSpecialOption = False,
    add_special: options.AddSpecialOption = False,
    on_error: corpus_options.OnErrorOption = OnError.STOP,
    threads: corpus_options.ThreadsOption = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    as_json: options.JsonOption = False,
    loading: Loading,
) -> None:
    """Tokenize a corpus into numpy or Megatron files. By default each file is one document."""
    if prefix == "-":
        note("warning: the ids go to files whose names start with -, and not to standard output")
    inputs = corpus_options.input_names(inputs)
    with (
        options.tokenizer_for(model, kind, corrected, loading) as tokenizer,
        corpus_options.progress_bar(inputs) as progress,
    ):
        manifest = tokenize_files(
            tokenizer,
            inputs,
            prefix,
            lines=lines,
            separator=corpus_options.unescaped(separator),
            field=field,
            encoding=encoding,
            eos=eos,
            parse_special=parse_special,
            add_special=add_special,
            on_error=on_error.value,
            threads=threads,
            scheduler=scheduler,
            progress=progress,
            format=format.value,
        )
    counts = ", ".join(f"{name} {manifest[name]:,}" for name in ("documents", "ids", "skipped"))
    print(
        json.dumps(manifest) if as_json else f"{visible(prefix)}.{FILES_OF_IDS[format]}: {counts}"
    )
