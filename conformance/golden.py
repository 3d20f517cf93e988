"""The golden texts: the inputs on which every tokenizer here is held to its source."""

import json
from collections.abc import Iterator
from pathlib import Path

TEXTS = Path(__file__).parent / "texts"

# Sizes at which fast tokenizers change their method: machine words, vectors, cache keys, windows.
WORD_BOUNDARIES = (8, 16, 30, 32, 64, 128, 256)
TEXT_BOUNDARIES = (32, 64, 4096)
RUNS = {"letters": "thequickbrownfox", "digits": "1234567890", "spaces": " ", "han": "中文分词"}
TAILS = {"contraction": "we'll 's", "spaces": "a  \n b", "wide": "é中🦊\u3000\u3000x"}


def golden_texts() -> dict[str, str]:
    """Return each text by its name, such as `prose/greek`."""
    texts = {}
    for path in sorted(TEXTS.glob("*.json")):
        for name, text in json.loads(path.read_bytes()).items():
            whole = text if isinstance(text, str) else text["repeat"] * text["times"]
            texts[f"{path.stem}/{name}"] = whole
    return texts | dict(_boundary_texts())


def _boundary_texts() -> Iterator[tuple[str, str]]:
    for name, unit in RUNS.items():
        for length in _around(WORD_BOUNDARIES):
            yield f"boundaries/{name}-{length}", _repeat(unit, length)
    for name, tail in TAILS.items():
        for length in _around(TEXT_BOUNDARIES):  # the tail lies across the boundary
            yield f"boundaries/{name}-at-{length}", _repeat("so on ", length - 3) + tail


def _around(sizes: tuple[int, ...]) -> list[int]:
    return sorted({size + step for size in sizes for step in (-1, 0, 1)})


def _repeat(unit: str, length: int) -> str:
    return (unit * length)[:length]
