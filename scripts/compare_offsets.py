"""Compare ids, type ids, word ids, windows and offsets with tokenizers 0.2x.

Run it where transformers 5 is installed: tokenizers 1.0 has no offsets.
"""

import argparse
import sys
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

from comparing import SAMPLE_BYTES, documents_of, size_of, without_surrogates

from tokenmirror import fast, reference
from tokenmirror.conformance.anatomy import Anatomy
from tokenmirror.conformance.golden import golden_texts
from tokenmirror.reference.pipeline.stage import in_surroundings
from tokenmirror.reference.rows import encode_rows
from tokenmirror.reference.tokenizer import pipeline_of

FIELDS = "ids", "type ids", "word ids", "offsets"
WINDOW, STRIDE = 48, 7
QUESTION = "Who said so, and why?"
Row = tuple[list[Any], ...]


def our_rows(tokenizer: Any, texts: list[str], pairs: Any, **options: Any) -> list[list[Row]]:
    """Return the rows of each text."""
    options |= {"spans": True, "parse_special": True}
    batch = encode_rows(tokenizer._engine, texts, pairs, as_tokenizers=True, **options)
    # The public call has other spans, and the template's type ids in every window.
    public = tokenizer.encode_batch(texts, pairs=pairs, **options)
    for name in "ids", "offsets", "sources", "word_ids", *["type_ids"] * ("stride" not in options):
        assert getattr(public, name).tolist() == getattr(batch, name).tolist(), name
    assert batch.spans is not None
    assert batch.word_ids is not None
    words = [None if word < 0 else word for word in batch.word_ids.tolist()]
    columns = (
        batch.ids.tolist(),
        batch.type_ids.tolist(),
        words,
        list(map(tuple, batch.spans.tolist())),
    )
    rows: list[list[Row]] = [[] for _ in texts]
    for source, (start, end) in zip(batch.sources, pairwise(batch.offsets), strict=True):
        rows[source].append(tuple(column[start:end] for column in columns))
    return rows


def their_rows(
    oracle: Any,
    texts: list[str],
    pairs: Any,
    add_special: bool,
    max_length: int | None = None,
    stride: int | None = None,
) -> list[list[Row]]:
    oracle.no_padding()
    oracle.no_truncation()
    if max_length is not None:
        strategy = "only_second" if pairs and stride is not None else "longest_first"
        oracle.enable_truncation(max_length, stride=stride or 0, strategy=strategy)
    given = list(zip(texts, pairs, strict=True)) if pairs else texts
    return [
        [
            (e.ids, e.type_ids, e.word_ids, e.offsets)
            for e in [first, *(first.overflowing if stride is not None else ())]
        ]
        for first in oracle.encode_batch(given, add_special_tokens=add_special)
    ]


def calls(texts: list[str]) -> Iterator[tuple[list[str], Any, dict[str, Any]]]:
    """All the texts go through the plain call, and a share of them through each of the others."""
    yield texts, None, {"add_special": True}
    some = texts[::8]
    yield some, some[::-1], {"add_special": False}
    yield some, None, {"add_special": True, "max_length": WINDOW, "stride": STRIDE}
    # For a pair that is cut, the oracle builds every pair of windows, so they must be short.
    short = [text[: 6 * WINDOW] for text in some]
    yield short, short[::-1], {"add_special": True, "max_length": WINDOW + 1}
    yield (
        [QUESTION] * len(some),
        some,
        {"add_special": True, "max_length": WINDOW, "stride": STRIDE},
    )


def differences(tokenizer: Any, oracle: Any, texts: list[str]) -> Iterator[str]:
    for firsts, pairs, options in calls(texts):
        ours, theirs = (
            our_rows(tokenizer, firsts, pairs, **options),
            their_rows(oracle, firsts, pairs, **options),
        )
        for at, (found, expected) in enumerate(zip(ours, theirs, strict=True)):
            if found != expected:
                given = (firsts[at], pairs[at]) if pairs else firsts[at]
                yield f"{_first_difference(found, expected)} with {options} on {given!a:.200}"


def _first_difference(found: list[Row], expected: list[Row]) -> str:
    for number, rows in enumerate(zip(found, expected, strict=False)):
        for name, ours, theirs in zip(FIELDS, *rows, strict=True):
            if ours != theirs:
                at = next(i for i in range(len(ours) + 1) if ours[i : i + 1] != theirs[i : i + 1])
                shown = f"{ours[at : at + 4]}, not {theirs[at : at + 4]}"
                return f"{name} of row {number} from {at}: {shown},"
    return f"{len(found)} rows, not {len(expected)},"


def hard_texts(tokenizer: Any) -> list[str]:
    """The kit's own, those of the model's stages, and its special tokens among spaces."""
    by_stages = islice(Anatomy(pipeline_of(tokenizer), parse_special=True).hard_texts(), 2000)
    special = in_surroundings(sorted(tokenizer.special_tokens)[:20])
    return without_surrogates([*golden_texts().values(), *by_stages, *special])


def main() -> None:
    import tokenizers

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of UTF-8 files named *.txt")
    parser.add_argument("zoo", type=Path, help="the folder that fetch_models.py fills")
    parser.add_argument("--model", default="*", help="only this one, as in: roberta")
    parser.add_argument("--bytes", type=int, default=SAMPLE_BYTES, help="of each corpus")
    parser.add_argument("--reference", action="store_true", help="compare that half, not fast")
    args = parser.parse_args()
    corpora = {f.stem: documents_of(f, 5, args.bytes) for f in sorted(args.corpora.glob("*.txt"))}
    files = sorted(args.zoo.glob(f"{args.model}/tokenizer.json"))
    if not (corpora and files):
        parser.error("there is no corpus, or no such model")
    failed = False
    for file in files:
        tokenizer = (reference if args.reference else fast).load(file)
        oracle = tokenizers.Tokenizer.from_file(str(file))
        for name, texts in (corpora | {"hard": hard_texts(tokenizer)}).items():
            found = list(differences(tokenizer, oracle, texts))
            extent = f"{len(texts):,} texts, {size_of(texts) / 1e6:.1f} MB"
            print(
                f"{file.parent.name}, {name}: {len(found)} differences on {extent}",
                *found[:2],
                sep="\n  ",
                flush=True,
            )
            failed |= bool(found)
    sys.exit(failed)


if __name__ == "__main__":
    main()
