"""The options of `encode_batch` that shape its rows: pairs, `max_length`, `stride` and spans.

An engine only encodes each text by itself. layout.py then cuts and joins the results and adds the
template, so both halves share this work. The folder needs numpy, and is imported on first use.
"""

from collections.abc import Sequence

import numpy as np

from ..batch import Batch
from ..engine import Engine
from ..pipeline import Entry
from .layout import Layout
from .trimming import Trim


def encode_rows(
    engine: Engine,
    texts: Sequence[str],
    pairs: Sequence[str] | None = None,
    *,
    max_length: int | None = None,
    stride: int | None = None,
    spans: bool = False,
    as_tokenizers: bool = False,
    threads: int | None = None,
    parse_special: bool = False,
    add_special: bool = False,
) -> Batch:
    """With `as_tokenizers`, the spans and type ids are those of `tokenizers` 0.2x."""
    if pairs is not None and len(pairs) != len(texts):
        raise ValueError(f"there are {len(texts)} texts, but {len(pairs)} pairs")

    def encode(texts: Sequence[str], add_special: bool) -> Batch:
        if spans:
            return engine.trace_batch(texts, threads, parse_special, add_special, as_tokenizers)
        return engine.encode_batch(texts, threads, parse_special, add_special)

    template = engine.pipeline.template
    slots = template.single if pairs is None else template.for_pair
    slots = tuple(slot for slot in slots if add_special or not isinstance(slot.content, Entry))
    # Only a TemplateProcessing has `type_ids`, and only there does 0.2x lose them in later windows.
    types_first_only = as_tokenizers and bool(template.type_ids)
    max_length, stride = _whole("max_length", max_length), _whole("stride", stride)
    layout = Layout(slots, max_length, stride, types_first_only)
    if pairs is None and max_length is None and not (as_tokenizers or any(template.type_ids)):
        return encode(texts, add_special)  # the engine's own rows will do

    for content, _ in slots:
        if isinstance(content, Entry) and content.id is None:
            raise engine.pipeline.model.missing(content.piece)
    given = [texts] if pairs is None else [texts, pairs]
    sides = [encode(side, add_special=False) for side in given]
    if spans and not as_tokenizers:
        return layout.rows(sides, [np.fromiter(map(str.__len__, side), np.int64) for side in given])
    if spans and template.trim_offsets:
        spaces = list(map(engine.space_counter.spaces_in, sides, given))
        return layout.rows(sides, trim=Trim(spaces, template.add_prefix_space))
    return layout.rows(sides)


def _whole(name: str, value: int | None) -> int | None:
    if value is None:
        return None
    if isinstance(value, bool) or not hasattr(value, "__index__") or value < 0:
        raise ValueError(f"{name} must be None or a whole number from 0, not {value!r}")
    return int(value)
