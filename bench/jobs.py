"""The jobs that several families of models are measured on."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from statistics import median
from subprocess import check_output
from typing import Any

from .method import OURS, Row, Setting, Side, figure, race, speed_row

SHORT_LINE = 200
SAMPLE_DOCUMENTS = 500
NEW_PROCESS = r"""
import json, re, sys, time
texts = list(map(json.loads, sys.stdin))  # a line at a time, so that reading sets no peak
def peak():
    return int(re.search(r"VmHWM:\s*(\d+)", open("/proc/self/status").read())[1]) / 1000
before, start = peak(), time.perf_counter()
{}
tokenizer.encode_batch(texts)
print(1000 * (time.perf_counter() - start), peak() - before)
"""

Callers = Mapping[str, Callable[[], Callable[[Any], Any]]]
"""For each side, what loads the model and gives the function to be measured."""


def batch_rows(
    setting: Setting, sides: Mapping[str, Side], special: Iterable[str]
) -> Iterator[Row]:
    for corpus in setting.corpus_names():
        documents = setting.documents(corpus, special)
        seconds = race(sides, documents, setting.runs)
        yield {"corpus": corpus} | speed_row(sides, seconds, sum(map(len, documents)))


def line_rows(setting: Setting, callers: Callers, special: Iterable[str]) -> Iterator[Row]:
    """One call for each short line of a sample of the documents."""
    for corpus, documents in _samples(setting, special):
        lines = [line for document in documents for line in document.splitlines()]
        short = [line for line in lines if 0 < len(line) <= SHORT_LINE]
        seconds = race(_one_call_each(callers), short, setting.runs)
        yield {"corpus": corpus} | speed_row(callers, seconds, sum(map(len, short)))


def decode_rows(
    setting: Setting, callers: Callers, special: Iterable[str], encode: Callable[[str], list[int]]
) -> Iterator[Row]:
    """One call for each list of ids of a sample of the documents."""
    for corpus, documents in _samples(setting, special):
        ids = [encode(document.decode()) for document in documents]
        seconds = race(_one_call_each(callers), ids, setting.runs, list)
        yield {"corpus": corpus} | speed_row(callers, seconds, sum(map(len, documents)))


def new_process_rows(
    setting: Setting, loads: Mapping[str, str], special: Iterable[str]
) -> Iterator[Row]:
    """Time and peak memory. Each of `loads` is Python that imports, and sets `tokenizer`."""
    jobs = {"one word": [b"a"]} | {c: setting.documents(c, special) for c in setting.corpus_names()}
    for job, documents in jobs.items():
        texts = "\n".join(json.dumps(document.decode()) for document in documents).encode()
        runs: dict[str, list[list[float]]] = {side: [] for side in loads}
        for _ in range(setting.runs):
            for side, load in loads.items():
                said = check_output([sys.executable, "-c", NEW_PROCESS.format(load)], input=texts)
                runs[side].append(list(map(float, said.split())))
        row = {"texts": job}
        for column, unit in enumerate(["ms", "MB"]):
            costs = {side: median(run[column] for run in runs[side]) for side in loads}
            row |= {f"{side}, {unit}": figure(cost) for side, cost in costs.items()}
            ours = costs.pop(OURS)
            row[f"ratio, {unit}"] = f"**{figure(min(costs.values()) / ours)}x**"
        yield row


def to_list(encode: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda text: encode(text).tolist()


def to_ids(encode: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda text: encode(text).ids


def to_text(decode: Callable[[Any], bytes]) -> Callable[[Any], str]:
    return lambda ids: decode(ids).decode(errors="replace")


def _samples(setting: Setting, special: Iterable[str]) -> Iterator[tuple[str, list[bytes]]]:
    for corpus in setting.corpus_names():
        documents = setting.documents(corpus, special)
        yield corpus, documents[:: max(len(documents) // SAMPLE_DOCUMENTS, 1)]


def _one_call_each(callers: Callers) -> dict[str, Side]:
    return {
        name: Side(load, lambda call, inputs: list(map(call, inputs)))
        for name, load in callers.items()
    }
