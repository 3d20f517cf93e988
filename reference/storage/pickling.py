"""The version stamp on pickles. Their state is plain data, so that later releases can read it."""

from typing import Any

FORMAT = 1


def stamped(**state: Any) -> dict[str, Any]:
    return {"format": FORMAT, **state}


def check_stamp(state: dict[str, Any], what: str = "this pickle", *, newest: int = FORMAT) -> None:
    if state.get("format") not in range(1, newest + 1):
        raise ValueError(
            f"{what} has format {state.get('format')!r}, and this tokenmirror reads format "
            f"{newest}; upgrade tokenmirror"
        )
