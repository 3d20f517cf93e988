"""The messages between the kit and a candidate: one JSON object a line. See docs/protocol.md."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, BinaryIO, Literal, NamedTuple

from ...reference.pipeline import Span
from ..cases import Call

VERSION = 1

Serve = Callable[[BinaryIO, BinaryIO], None]
Program = Sequence[str] | Serve
"""A command line, or a function to run in a child, which gets the requests and the replies."""

Message = dict[str, Any]
Value = list[int] | str | list[Span]
"""What comes of `encode`, of `decode` and of `spans`."""


class Request(NamedTuple):
    op: Call
    given: str | list[int]

    def message(self) -> Message:
        return {"op": self.op, "ids" if self.op == "decode" else "text": self.given}


@dataclass(frozen=True)
class Failure:
    """What a candidate did in place of answering."""

    problem: Literal["raises", "dies", "hangs", "garbles"]
    message: str


Answer = Value | bytes | Failure
"""`decode` may give bytes, and so leave open what becomes of a broken character."""


class CandidateError(ValueError):
    """The candidate could not be set up, so nothing can be said about its ids."""


def line_of(message: Message) -> bytes:
    # ASCII, so that no reader's idea of an encoding or of a line end matters.
    return json.dumps(message).encode() + b"\n"


def read_reply(line: bytes) -> Message | Failure:
    try:
        reply = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        shown = line[:80].decode(errors="replace").rstrip()
        return Failure("garbles", f"it wrote a line that is not a JSON object in UTF-8: {shown!r}")
    if reply.get("error") is not None:
        return Failure("raises", str(reply["error"])[:500])
    return reply


def answer_to(op: Call, reply: Message) -> Answer:
    """Take the result out of a reply."""
    if op == "encode":
        return reply["ids"] if are_integers(reply.get("ids")) else _lacks(reply, "ids")
    if op == "spans":
        spans: Any = reply.get("spans")
        return list(map(tuple, spans)) if _are_pairs(spans) else _lacks(reply, "spans")
    if isinstance(text := reply.get("text"), str):
        return text
    if are_integers(reply.get("bytes")) and all(0 <= byte < 256 for byte in reply["bytes"]):
        return bytes(reply["bytes"])
    return _lacks(reply, "bytes" if "bytes" in reply else "text")


def are_integers(value: object) -> bool:
    return _is_list_of(int, value)


def _are_pairs(value: Any) -> bool:
    is_two_each = _is_list_of(list, value) and set(map(len, value)) <= {2}
    return is_two_each and are_integers([*chain.from_iterable(value)])


def _is_list_of(type_: type, value: object) -> bool:
    return isinstance(value, list) and set(map(type, value)) <= {type_}  # `true` is no int


def _lacks(reply: Message, key: str) -> Failure:
    wanted = {
        "ids": "a list of integers",
        "spans": "a list of pairs of integers",
        "text": "a string",
        "bytes": "a list of integers from 0 to 255",
    }
    return Failure("garbles", f'"{key}" is not {wanted[key]} in {json.dumps(reply):.80}')
