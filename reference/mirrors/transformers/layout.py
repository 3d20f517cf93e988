"""How `tokenizers` 0.23 makes rows out of encoded texts: truncation, the template and padding.

reference/rows/ does that for `encode_batch`, in arrays. Here each row is planned by itself, since
transformers wants a list for each, and often has only one.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import tokenizers

from .description import node_of


class Windows(NamedTuple):
    """Those over one text. The first is what truncation keeps, and the others overflow.

    Over 5 tokens, with a size of 3 and a stride of 1, they are 0:3 and 2:5. `from_left` turns that
    round, so that the end of the text is kept.
    """

    length: int
    size: int
    stride: int = 0
    from_left: bool = False

    @property
    def total(self) -> int:
        if self.size >= self.length:
            return 1
        return 1 - (self.size - self.length) // (self.size - self.stride) if self.size else 2

    def bounds(self, number: int) -> tuple[int, int]:
        length, size, stride, from_left = self
        if size == 0:  # all of the text overflows as one
            return 0, length * number
        start = number * (size - stride)
        end = min(start + size, length)
        return (length - end, length - start) if from_left else (start, end)


def windows_for(
    lengths: Sequence[int], added: int, truncation: Mapping[str, Any] | None
) -> list[Windows]:
    """`lengths` are those of a text and perhaps its pair. The template has `added` more tokens."""
    # A length that the template alone exceeds cuts nothing, since the room wraps round in Rust.
    if truncation is None or not added <= truncation["max_length"] < sum(lengths) + added:
        return [Windows(length, length) for length in lengths]
    room, stride = truncation["max_length"] - added, truncation["stride"]
    sizes = _sizes(lengths, room, truncation["strategy"]) if room else [0] * len(lengths)
    from_left = truncation["direction"] == "left"
    windows = [Windows(*pair, stride, from_left) for pair in zip(lengths, sizes, strict=True)]
    for length, size, *_ in windows:
        if 0 < size < length and size <= stride:
            raise ValueError(
                f"stride is {stride}, but must be less than the {size} ids of a window"
            )
    return windows


def _sizes(lengths: Sequence[int], room: int, strategy: str) -> list[int]:
    if strategy == "longest_first" and len(lengths) == 2:
        shorter = min(*lengths, room // 2)
        return [room - shorter, shorter] if lengths[0] > lengths[1] else [shorter, room - shorter]
    sizes, side = list(lengths), int(strategy == "only_second")
    if side == len(sizes):
        raise ValueError("truncation is only_second, but there is no second text")
    sizes[side] -= sum(lengths) - room
    if sizes[side] <= 0:
        raise ValueError(f"truncation is {strategy}, but the other text fills max_length")
    return sizes


def padded_length(longest: int, padding: Mapping[str, Any]) -> int:
    length: int = longest if padding["length"] is None else padding["length"]
    multiple: int = padding["pad_to_multiple_of"] or 1
    return length + -length % multiple


# ---- The template


class Added(NamedTuple):
    """A token of the template, or of padding."""

    id: int
    type_id: int
    token: str


class Text(NamedTuple):
    """The place of a text (side 0) or of its pair (side 1)."""

    side: int
    type_id: int
    later_type_id: int
    """Its type in the windows that overflow, to which some post-processors give no type."""


class Template(NamedTuple):
    parts: tuple[Added | Text, ...]
    added: int
    marks_sequences: bool
    """Without a post-processor, a row seldom knows where its texts lie."""
    trims: bool
    spares_prefix: bool


def read_template(processor: Any, is_pair: bool, add_special: bool) -> Template:
    """Learn a post-processor's template by trying it on texts of one token and two windows."""
    sides = range(1 + is_pair)
    if processor is None:
        return Template(tuple(Text(side, side, side) for side in sides), 0, False, False, False)
    root = node_of(post_processor=processor)
    nodes = root.members("post_processor", "processors")
    trimming = [node for node in nodes if node.fields.get("trim_offsets")]
    if len(trimming) > 1 or any(node.type != "ByteLevel" for node in nodes[:-1]):
        raise root.unsupported("a post-processor after a template, or two that trim offsets")
    row = processor.process(*map(_trial_text, sides), add_special_tokens=add_special)
    if sorted(side for side in _sides_in(row) if side is not None) != list(sides):
        raise root.unsupported("a template that does not have each text once")
    later = row.overflowing[int(is_pair)]  # which has the second window of every text
    columns = _sides_in(row), row.ids, row.type_ids, later.type_ids, row.tokens
    parts = tuple(
        Added(id_, type_id, token) if side is None else Text(side, type_id, later_type_id)
        for side, id_, type_id, later_type_id, token in zip(*columns, strict=True)
    )
    spares_prefix = any(node.fields.get("add_prefix_space") for node in trimming)
    return Template(parts, len(parts) - len(sides), True, bool(trimming), spares_prefix)


def _trial_text(side: int) -> Any:
    columns = {"ids": [side], "type_ids": [side], "tokens": ["a"], "words": [0]}
    masks = {"offsets": [[0, 1]], "special_tokens_mask": [0], "attention_mask": [1]}
    window = {**columns, **masks, "overflowing": [], "sequence_ranges": {}}
    return real_encoding(window | {"overflowing": [window]})


def _sides_in(row: Any) -> list[int | None]:
    return [None if word is None else id_ for word, id_ in zip(row.word_ids, row.ids, strict=True)]


def real_encoding(fields: Mapping[str, Any]) -> Any:
    """Return a `tokenizers.Encoding`, which can be made only as pickle makes it."""
    encoding = tokenizers.Encoding()
    encoding.__setstate__(json.dumps(fields).encode())
    return encoding
