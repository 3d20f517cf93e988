"""The file of a baseline. See docs/conformance.md.

It holds inputs and results, and no verdict of the kit's, which a later release might word anew.
Nor does it hold a count, a time or a path, so the same differences give the same bytes.
"""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from ...reference.formats.model_file import ModelFile, PathLike
from ..candidates.protocol import Failure, Message, Value, answer_to, are_integers
from ..cases import Call, Case, as_json
from ..judge import Judge

FORMAT, VERSION = "tokenmirror-baseline", 1
RESULT_KEYS = {"encode": "ids", "decode": "text", "spans": "spans"}
PROBLEMS = ("raises", "dies", "hangs", "garbles")
JUDGE_KEYS = ("kind", "corrected", "parse_special", "add_special", "model_sha256")
OTHER_JUDGE_KEYS = ("pattern", "special_tokens", "folder")


class Record(NamedTuple):
    """A shrunk input, and what the candidate made of it."""

    call: Call
    case: Case
    expected: object
    """For the reader. The reference is asked again."""
    actual: Value | Failure


class Entry(NamedTuple):
    title: str
    with_others: bool
    """Whether the same fault is accepted on inputs that are not listed."""
    records: list[Record]


def baseline_text(entries: Sequence[Entry], judge: Judge) -> str:
    """Each input has a line of its own, and all is ASCII, so that a change shows in a diff."""
    head = {"format": FORMAT, "version": VERSION, **_judge_of(judge.describe())}
    lines = [f" {json.dumps(key)}: {json.dumps(value)}," for key, value in head.items()]
    known = ",".join(map(_entry_text, entries)) + "\n " * bool(entries)
    return "\n".join(["{", *lines, f' "known": [{known}]', "}", ""])


def _entry_text(entry: Entry) -> str:
    inputs = ",\n".join(f"    {json.dumps(_as_data(record))}" for record in entry.records)
    return (
        f'\n  {{\n   "title": {json.dumps(entry.title)},\n'
        f'   "with_others": {json.dumps(entry.with_others)},\n'
        f'   "inputs": [\n{inputs}\n   ]\n  }}'
    )


def _as_data(record: Record) -> Message:
    data = {record.call: as_json(record.case), "expected": record.expected}
    if isinstance(record.actual, Failure):
        return data | {record.actual.problem: record.actual.message}
    return data | {"actual": record.actual}


def read_baseline(path: PathLike, judge: Judge) -> list[Entry]:
    file = ModelFile.read(path)
    data = file.json_object()
    if data.get("format") != FORMAT:
        raise file.error("is not a baseline; --write-baseline writes one")
    if data.get("version") != VERSION:
        raise file.error(
            f"is a baseline of version {data.get('version')!r:.20}, and this tokenmirror reads "
            f"version {VERSION}"
        )
    theirs, ours = _judge_of(data), json.loads(json.dumps(_judge_of(judge.describe())))
    for key in (*JUDGE_KEYS, *OTHER_JUDGE_KEYS):
        if theirs.get(key) != ours.get(key):
            its, this = (json.dumps(side.get(key))[:70] for side in (theirs, ours))
            raise file.error(
                f"is for another model or other options: its {key} is {its}, and here it is {this}"
            )
    if not isinstance(data.get("known"), list):
        raise file.error('has no list under "known"')
    return [_entry(each, number, file) for number, each in enumerate(data["known"], start=1)]


def _judge_of(description: Message) -> Message:
    given = [key for key in OTHER_JUDGE_KEYS if key in description]
    return {key: description.get(key) for key in (*JUDGE_KEYS, *given)}


def _entry(data: object, number: int, file: ModelFile) -> Entry:
    match data:
        case {"title": str(title), "with_others": bool(with_others), "inputs": [_, *_] as inputs}:
            for each in inputs:
                if _record(each) is None:
                    raise file.error(f"has a wrong input in entry {number}: {json.dumps(each):.80}")
            return Entry(title, with_others, list(filter(None, map(_record, inputs))))
    raise file.error(f'needs a "title", "with_others" and some "inputs" in entry {number}')


def _record(data: Any) -> Record | None:
    calls: list[Any] = [call for call in RESULT_KEYS if isinstance(data, dict) and call in data]
    if len(calls) != 1:
        return None
    call, case = calls[0], data[calls[0]]
    if call == "decode" and are_integers(case):
        case = tuple(case)
    elif not isinstance(case, str):
        return None
    problems: list[Any] = [name for name in PROBLEMS if isinstance(data.get(name), str)]
    if problems:
        return Record(call, case, data.get("expected"), Failure(problems[0], data[problems[0]]))
    actual = answer_to(call, {RESULT_KEYS[call]: data.get("actual")})
    if isinstance(actual, Failure | bytes):
        return None
    return Record(call, case, data.get("expected"), actual)
