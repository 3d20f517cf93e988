"""Reading the tables in data/, which the commands in scripts/freeze_unicode/ write.

A table is a list of entries, `name: value`. A long value goes on in indented lines. Values stay
text until they are asked for, since a model needs few of them.
"""

from functools import cache
from pathlib import Path

DATA = Path(__file__).parent / "data"


@cache
def table(name: str) -> dict[str, str]:
    text = (DATA / f"{name}.txt").read_text(encoding="utf-8").replace("\n    ", " ")
    return dict(line.split(":") for line in text.splitlines() if not line.startswith("#"))


def mapping(value: str) -> dict[int, str]:
    """Read what code points become, in the shape that `str.translate` takes.

    >>> mapping("00041=00061 000DF=00073+00073")
    {65: 'a', 223: 'ss'}
    """
    # Each code has five digits, so with three more it is UTF-32, and one call decodes them all.
    # A NUL is put before each entry, to split at.
    spelled = f" {value.strip()}".replace(" ", "00000000" + "000")
    text = bytes.fromhex(spelled.replace("=", "000").replace("+", "000")).decode("utf-32-be")
    return {ord(entry[0]): entry[1:] for entry in text.split("\0")[1:]}
