"""The child's side of the protocol, for candidates that are Python objects."""

import json
import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, BinaryIO

from .protocol import VERSION, CandidateError, Message, line_of


@dataclass(frozen=True)
class Calls:
    """A tokenizer, reduced to what the kit asks of it."""

    encode: Callable[[str], Any]
    decode: Callable[[list[int]], Any] | None = None
    name: str | None = None
    spans: Callable[[str], Any] | None = None
    span_unit: str = "characters"


def calls_of(tokenizer: object) -> Calls:
    # `encode` goes first: transformers' tokenizers are callable too, and mean more by it.
    if isinstance(tokenizer, type):
        raise CandidateError(f"{tokenizer.__name__} is a class; give an instance of it")
    if not isinstance(tokenizer, str) and callable(encode := getattr(tokenizer, "encode", None)):
        spans = getattr(tokenizer, "spans", None)
        return Calls(
            encode,
            getattr(tokenizer, "decode", None),
            spans=spans if callable(spans) else None,
            span_unit=getattr(tokenizer, "span_unit", Calls.span_unit),
        )
    if callable(tokenizer):
        return Calls(tokenizer)
    raise CandidateError(
        f"the candidate must be a function or have `encode`, but is a {type(tokenizer).__name__}"
    )


def serve(set_up: Callable[[], Calls], requests: BinaryIO, replies: BinaryIO) -> None:
    def send(reply: Message) -> None:
        replies.write(line_of(reply))
        replies.flush()

    requests.readline()
    # BaseException, because that is how a Rust panic and `sys.exit` arrive.
    try:
        calls = set_up()
    except BaseException as error:
        send({"error": _describe(error)})
        return
    offers = {"decode": calls.decode is not None, "spans": bool(calls.spans) and calls.span_unit}
    send({"protocol": VERSION, "name": calls.name, **offers, "surrogates": True})
    for line in requests:
        try:
            send(_answer(calls, json.loads(line)))
        except BaseException as error:
            send({"error": _describe(error)})


def _answer(calls: Calls, request: Message) -> Message:
    if request["op"] == "encode":
        return {"ids": _plain_ids(calls.encode(request["text"]))}
    if request["op"] == "spans":
        assert calls.spans is not None
        return {"spans": _plain_spans(calls.spans(request["text"]))}
    assert calls.decode is not None
    text = calls.decode(request["ids"])
    if not isinstance(text, str | bytes):
        raise TypeError(f"decode must return text, but returned {text!r:.60}")
    return {"bytes": list(text)} if isinstance(text, bytes) else {"text": text}


def _plain_ids(result: Any) -> list[int]:
    """Take ids from a list, an array, a tensor of one row, or an object that has `ids`."""
    ids: Any = getattr(result, "ids", result)
    if isinstance(result, Mapping):
        ids = result.get("input_ids")
    if hasattr(ids, "tolist"):
        ids = ids.tolist()[0] if getattr(ids, "shape", ())[:-1] == (1,) else ids.tolist()
    try:
        if isinstance(ids, Iterable) and not isinstance(ids, str):
            return [operator.index(id_) for id_ in ids]
    except TypeError:
        pass
    raise TypeError(f"encode must return ids, but returned {result!r:.60}")


def _plain_spans(result: Any) -> list[tuple[int, int]]:
    try:
        return [(operator.index(start), operator.index(end)) for start, end in result]
    except (TypeError, ValueError):
        raise TypeError(f"spans must return pairs, but returned {result!r:.60}") from None


def _describe(error: BaseException) -> str:
    return str(error) if isinstance(error, CandidateError) else f"{type(error).__name__}: {error}"
