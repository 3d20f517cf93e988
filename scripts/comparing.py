"""What the compare_*.py commands share. They run whole corpora, which is too slow for the tests."""

import argparse
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

SAMPLE_BYTES = 1 << 20


def arguments(description: str | None) -> argparse.Namespace:
    """Parse the command line, and make the sources' `originals` importable."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpora", type=Path, help="a folder of UTF-8 files named *.txt")
    parser.add_argument("models", type=Path, help="a folder with gpt2/ and the other models")
    parser.add_argument("sources", type=Path, help="the folder that holds originals.py")
    parser.add_argument("--corpus", default="*", help="only this one, as in: en")
    args = parser.parse_args()
    args.files = sorted(args.corpora.glob(f"{args.corpus}.txt"))
    if not args.files:
        parser.error(f"{args.corpora} has no {args.corpus}.txt")
    sys.path.insert(0, str(args.sources))
    return args


def lines_of(corpus: Path) -> list[str]:
    with corpus.open(encoding="utf-8", newline="\n") as file:
        return list(file)


def sample_of(lines: list[str]) -> list[str]:
    """Return at least SAMPLE_BYTES of the lines, if there are that many, from all over."""
    step = max(size_of(lines) // SAMPLE_BYTES, 1)
    while step > 1 and size_of(lines[::step]) < SAMPLE_BYTES:
        step -= 1
    return lines[::step]


def documents_of(corpus: Path, length: int, size: int = SAMPLE_BYTES) -> list[str]:
    """Return about `size` bytes from all over the corpus, in texts of `length` lines."""
    lines = lines_of(corpus)
    step = length * max(corpus.stat().st_size // size, 1)
    return ["".join(lines[at : at + length]) for at in range(0, len(lines), step)]


def without_surrogates(texts: Iterable[str]) -> list[str]:
    """Leave out the texts with a lone surrogate, on which the oracles differ."""
    return [text for text in texts if text == text.encode(errors="ignore").decode()]


def size_of(texts: Iterable[str]) -> int:
    return sum(len(text.encode(errors="surrogatepass")) for text in texts)


def compare(title: str, sides: Mapping[str, Callable[[str], Any]], texts: list[str]) -> None:
    """Print that the sides give equal results or exception types, or exit at a difference."""
    refused = 0
    for text in texts:
        results = {name: _result(side, text) for name, side in sides.items()}
        first, *others = results.values()
        if any(other != first for other in others):
            sys.exit(f"{title}: the sides differ on {text!a}: {results!a}")
        refused += isinstance(first, type)
    extent = f"{len(texts):,} texts, {size_of(texts) / 1e6:.1f} MB, {refused:,} refused by all"
    print(f"{title}: {' = '.join(sides)} on {extent}", flush=True)


def _result(side: Callable[[str], Any], text: str) -> Any:
    try:
        return side(text)
    except Exception as error:
        return next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
