"""Truncation and padding, by the rules of transformers 4.33.3."""

import logging
from dataclasses import dataclass
from typing import Any

NO_LIMIT = int(1e30)
"""The `model_max_length` of a model that states none."""

PADDINGS = ("do_not_pad", "longest", "max_length")
TRUNCATIONS = ("do_not_truncate", "longest_first", "only_first", "only_second")

Row = dict[str, Any]
"""One text's `input_ids`, `attention_mask` and so on."""


@dataclass(frozen=True)
class LengthRules:
    padding: str
    truncation: str
    max_length: int | None
    multiple: int | None


def length_rules(
    padding: Any, truncation: Any, max_length: int | None, multiple: int | None, model_limit: int
) -> LengthRules:
    """Work out what a call's arguments mean together."""
    if truncation is None:  # `max_length` by itself asks for truncation
        truncation = max_length is not None and padding is False
    padding = _strategy("padding", padding, PADDINGS)
    truncation = _strategy("truncation", truncation, TRUNCATIONS)
    if max_length is None and model_limit > 1e20:
        truncation = "do_not_truncate"
        padding = "do_not_pad" if padding == "max_length" else padding
    elif max_length is None and (padding == "max_length" or truncation != "do_not_truncate"):
        max_length = model_limit
    both = padding != "do_not_pad" and truncation != "do_not_truncate"
    if both and max_length and multiple and max_length % multiple:
        raise ValueError(f"max_length {max_length} is no multiple of pad_to_multiple_of {multiple}")
    return LengthRules(padding, truncation, max_length, multiple)


def _strategy(name: str, value: Any, choices: tuple[str, ...]) -> str:
    if isinstance(value, bool):
        return choices[value]
    if value not in choices:
        raise ValueError(f"{name} must be True, False or one of {choices}, not {value!r}")
    return choices[choices.index(value)]


def truncate(
    first: list[int], second: list[int] | None, rules: LengthRules, side: str, stride: int
) -> tuple[list[int], list[int] | None, list[int]]:
    """Return both texts' ids cut to length, and the overflow with `stride` ids of overlap."""
    excess = len(first) + len(second or []) - (rules.max_length or NO_LIMIT)
    if rules.truncation == "do_not_truncate" or excess <= 0:
        return first, second, []
    if rules.truncation == "only_second":
        if second is None:
            return first, None, []
        return first, *_shorten(second, excess, side, stride)
    if rules.truncation == "only_first" or second is None:
        kept, overflow = _shorten(first, excess, side, stride)
        return kept, second, overflow
    # The longer text gives way, and on a tie the second.
    room = max(len(first) + len(second) - excess, 0)
    first_room = min(len(first), max(room - len(second), (room + 1) // 2))
    return _keep(first, first_room, side), _keep(second, room - first_room, side), []


def _shorten(ids: list[int], excess: int, side: str, stride: int) -> tuple[list[int], list[int]]:
    if excess >= len(ids):
        message = "not truncated: %d ids must go, and the text to shorten has only %d"
        logging.getLogger("tokenmirror").error(message, excess, len(ids))
        return ids, []
    other_side = "left" if side == "right" else "right"
    return _keep(ids, len(ids) - excess, side), _keep(ids, excess + stride, other_side)


def _keep(ids: list[int], count: int, cut_side: str) -> list[int]:
    return ids[:count] if cut_side == "right" else ids[max(len(ids) - count, 0) :]


def pad(rows: list[Row], rules: LengthRules, side: str, fillers: Row) -> None:
    """Lengthen, in place, each list that has a filler."""
    if rules.padding == "do_not_pad":
        return
    width = rules.max_length or 0
    if rules.padding == "longest":
        width = max(len(row["input_ids"]) for row in rows)
    if rules.multiple:
        width += -width % rules.multiple
    for row in rows:
        missing = width - len(row["input_ids"])
        for name in fillers.keys() & row.keys():
            filling = [fillers[name]] * missing
            row[name] = [*row[name], *filling] if side == "right" else [*filling, *row[name]]


def checked_side(name: str, side: str) -> str:
    if side not in ("left", "right"):
        raise ValueError(f'{name} must be "left" or "right", not {side!r}')
    return side
