"""Test vectors: texts with each stage's result, as JSON Lines. See docs/protocol.md."""

import json
from collections.abc import Iterator
from importlib import metadata
from itertools import islice

from .compare import SURROGATE
from .inputs import id_sources_for, in_turns, sources_for
from .inputs.ids import groups_of
from .judge import Judge
from .unicode_version import recent_characters

VERSION = 1
LONGEST = 5000
# Every model takes far more of the texts than this. One that does not must not keep us for ever.
MOST_TRIES_PER_VECTOR = 100


def vectors_text(judge: Judge, count: int, seed: int) -> str:
    lines = [json.dumps(vector) for vector in islice(_vectors(judge, count, seed), count)]
    if not lines:
        raise ValueError(f"the reference refuses every text with {judge.model}")
    header = {
        "format": "tokenmirror-vectors",
        "version": VERSION,
        "tokenmirror": metadata.version("tokenmirror"),
        **judge.describe(),
        "regex": metadata.version("regex"),
        "seed": seed,
        "count": len(lines),
    }
    return "".join(f"{line}\n" for line in [json.dumps(header), *lines])


def _vectors(judge: Judge, count: int, seed: int) -> Iterator[dict[str, object]]:
    turns = in_turns(sources_for(judge, seed))
    cases = ((source, text) for source, texts in turns for text in texts if isinstance(text, str))
    decodings = _decodings(judge, seed)
    seen = set()
    for source, text in islice(cases, count * MOST_TRIES_PER_VECTOR):
        # Most languages' JSON readers refuse a lone surrogate.
        usable = text not in seen and len(text) <= LONGEST and not SURROGATE.search(text)
        seen.add(text)
        if usable and (trace := judge.trace(text)):
            newer = judge.anatomy.has_unicode_classes and bool(recent_characters(text))
            about = {"source": source, "newer_unicode": newer}
            yield {"text": text, **trace._asdict(), **about, "decoding": next(decodings)}


def _decodings(judge: Judge, seed: int) -> Iterator[dict[str, object]]:
    """They ride on the vectors, since a reader of version 1 takes every line for a text."""
    sources = id_sources_for(judge, groups_of(judge), seed)
    for _, lists in in_turns(sources):
        for ids in lists:
            text = None if isinstance(ids, str) else judge.decoded(ids)
            if text is not None and not SURROGATE.search(text):
                yield {"ids": ids, "decoded": text}
