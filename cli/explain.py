"""`tokenmirror explain`."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from ..explain.explanation import check_length, view_of
from ..explain.lines import Role, lines_of
from ..explain.page import page
from ..explain.view import View
from ..reference.pipeline.drawings.panel import Panel
from ..reference.tokenizer import Tokenizer, source_of
from . import options
from .loading import Loading, with_loading_flags
from .output_file import STANDARD_OUTPUT, check_writable, save
from .several_models import KindsOption, load_each
from .terminal import describe, note

FIRST_TEXT = "Tokenizers untangle text."
STYLES: dict[Role, str] = {
    "title": "bold",
    "prose": "dim",
    "new": "black on bright_yellow",
    "detail": "cyan",
}

ModelsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--model",
        "-m",
        metavar="MODEL",
        help="A folder, a file, a Hugging Face Hub id or an embedded demo. With --serve, once for "
        f"each. Default: {options.DEMO}.",
    ),
]
HtmlOption = Annotated[
    Path | None,
    typer.Option("--html", metavar="FILE", help="Write a page that steps through it instead."),
]
ServeOption = Annotated[
    bool, typer.Option("--serve", help="Serve a page to type texts into, on this machine only.")
]
PortOption = Annotated[
    int | None,
    typer.Option("--port", metavar="N", min=0, max=65535, help="For --serve. 0 takes a free one."),
]


@with_loading_flags
def explain(
    text: options.TextArgument = None,
    file: options.FileOption = None,
    models: ModelsOption = None,
    kinds: KindsOption = None,
    corrected: options.CorrectedOption = False,
    parse_special: options.ParseSpecialOption = False,
    add_special: options.AddSpecialOption = False,
    encoding: options.EncodingOption = "utf-8",
    html: HtmlOption = None,
    serve: ServeOption = False,
    port: PortOption = None,
    *,
    loading: Loading,
) -> None:
    """Show each stage of encoding a short text, and why it goes as it does."""
    if serve and html is not None:
        raise ValueError("give --html or --serve, not both")
    if port is not None and not serve:
        raise ValueError("--port is for --serve")
    is_given = text is not None or file is not None
    text = options.read_input(text, file, encoding) if is_given or not serve else FIRST_TEXT
    if serve:
        check_length(text)
        names = models or [options.model_or_demo(None)]
        loaded = list(load_each(names, kinds, corrected, loading))
        _serve(loaded, text, port, parse_special, add_special)
        return

    model, kind = _last(models, "--model"), _last(kinds, "--kind")
    with options.tokenizer_for(model, kind, corrected, loading) as tokenizer:
        view = view_of(model or options.DEMO, tokenizer, text, parse_special, add_special)
        if html is not None:
            model_files = source_of(tokenizer).paths
            check_writable(html, inputs=[file, *model_files] if file else model_files)
            save(html, page(text, view))
    if html is None:
        _print_panels(view.panels)
    elif html != STANDARD_OUTPUT:
        note(f"wrote {html}")


def _last(values: Sequence[str] | None, flag: str) -> str | None:
    if values and len(values) > 1:
        note(f"using the last {flag}, {values[-1]}; --serve shows several side by side")
    return values[-1] if values else None


def _print_panels(panels: Iterable[Panel]) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for line in lines_of(panels):
        console.print(Text.assemble(*((text, STYLES.get(role, "")) for text, role in line)))


def _serve(
    models: Sequence[tuple[str, Tokenizer]],
    first_text: str,
    port: int | None,
    parse_special: bool,
    add_special: bool,
) -> None:
    from .explain_server import listen

    def view(name: str, tokenizer: Tokenizer, text: str) -> View:
        try:
            return view_of(name, tokenizer, text, parse_special, add_special)
        except (ValueError, LookupError) as error:  # the other models may take the text
            return View(name, error=f"This model refuses the text: {describe(error)}")

    server = listen(port, lambda text: [view(*model, text) for model in models], first_text)
    with server, suppress(KeyboardInterrupt):
        print(server.url, flush=True)
        note("open that address in a browser; stop with Ctrl-C")
        server.serve_forever()
