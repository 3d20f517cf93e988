"""Reading the tables in data/, which the commands in scripts/freeze_unicode/ write.

A table is a list of entries, `name: value`. A long value goes on in indented lines. Values stay
text until they are asked for, since a model needs few of them.
"""

from functools import cache
from pathlib import Path

DATA = Path(__file__).parent / "data"


@cache
def table(name: str) -> dict[str, str]:
    text = (DATA / f"{name}.txt").read_text(encoding="ascii").replace("\n    ", " ")
    return dict(line.split(":") for line in text.splitlines() if not line.startswith("#"))


def mapping(value: str) -> dict[int, str]:
    """Read what code points become, in the shape that `str.translate` takes.

    >>> mapping("41=61 DF=73+73")
    {65: 'a', 223: 'ss'}
    """
    pairs = (pair.split("=") for pair in value.split())
    return {int(old, 16): _text(new) for old, new in pairs}


def _text(codes: str) -> str:
    text = ""
    for code in codes.split("+"):
        text += chr(int(code, 16))
    return text
