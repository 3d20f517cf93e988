"""Pieces in colour on a terminal, each above its id."""

from collections.abc import Sequence

from ..explain.visible import visible

COLOURS = ("bright_cyan", "bright_yellow", "bright_green", "bright_magenta")


def print_chips(pieces: Sequence[str], ids: Sequence[int]) -> None:
    from rich.cells import cell_len
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    top, bottom, used = Text(), Text(), 0
    for index, (piece, id_) in enumerate(zip(pieces, ids, strict=True)):
        label = visible(piece)
        width = max(cell_len(label), len(str(id_))) + 1
        if used and used + width > console.width:
            console.print(top, bottom, sep="\n")
            top, bottom, used = Text(), Text(), 0
        top.append(label, f"black on {COLOURS[index % len(COLOURS)]}")
        top.append(" " * (width - cell_len(label)))
        bottom.append(str(id_).ljust(width), "dim")
        used += width
    if used:
        console.print(top, bottom, sep="\n")
    console.print(Text(tokens(len(ids)), "bold"))


def tokens(count: int) -> str:
    return "1 token" if count == 1 else f"{count} tokens"
