"""The messages between the kit and a candidate: one JSON object a line. See docs/protocol.md."""

import json
from dataclasses import dataclass
from typing import Any, Literal

VERSION = 1

Message = dict[str, Any]
Value = list[int] | str
"""A text to encode or ids to decode, or what came of either."""


@dataclass(frozen=True)
class Failure:
    """What a candidate did in place of answering."""

    problem: Literal["raises", "dies", "hangs", "garbles"]
    message: str


class CandidateError(ValueError):
    """The candidate could not be set up, so nothing can be said about its ids."""


def line_of(message: Message) -> bytes:
    # ASCII, so that no reader's idea of an encoding or of a line end matters.
    return json.dumps(message).encode() + b"\n"


def request_for(value: Value) -> Message:
    if isinstance(value, str):
        return {"op": "encode", "text": value}
    return {"op": "decode", "ids": value}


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


def answer_to(value: Value, reply: Message) -> Value | Failure:
    """Take the result out of the reply to `request_for(value)`."""
    if isinstance(value, str):
        ids = reply.get("ids")
        if isinstance(ids, list) and all(type(id_) is int for id_ in ids):
            return ids
        return Failure("garbles", f'"ids" is not a list of integers in {json.dumps(reply):.80}')
    text = reply.get("text")
    if isinstance(text, str):
        return text
    return Failure("garbles", f'"text" is not a string in {json.dumps(reply):.80}')
