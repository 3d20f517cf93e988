"""Print the table of peers in docs/peers.md: all that a check of each one finds.

It runs those that are installed, so `tokenizers` 0.2x and 1.0 need a run each.
"""

import argparse
import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib import metadata, util
from pathlib import Path
from typing import Any

from tokenmirror.conformance.candidates.peers import PEERS
from tokenmirror.conformance.candidates.protocol import CandidateError, Failure
from tokenmirror.conformance.differences.difference import common_ends
from tokenmirror.conformance.findings import Finding
from tokenmirror.conformance.reports.text import spelled, text_report
from tokenmirror.conformance.search import check, judge_for
from tokenmirror.conformance.settings import Settings

ON_TOKENIZER_JSON = ("tokenizers", "fastokens", "gigatoken", "kitoken", "tokie")
# For each model: whether it is in the zoo, its kind, and the peers.
RUNS = {
    "gpt2": (False, "byte-bpe", ("tiktoken", *ON_TOKENIZER_JSON, "llama.cpp")),
    "llama2": (False, "sentencepiece", ("sentencepiece", "tokenizers", "llama.cpp")),
    "t5": (False, "sentencepiece", ("sentencepiece", "tokenizers")),
    "cpm2": (False, "cpm", ("rjieba",)),
    "llama3.1": (True, "hf", (*ON_TOKENIZER_JSON, "llama.cpp")),
    "qwen3": (True, "hf", ON_TOKENIZER_JSON),
    "bert-uncased": (True, "hf", (*ON_TOKENIZER_JSON, "llama.cpp")),
}
GGUF = {"gpt2": "gpt-2", "llama2": "llama-spm", "llama3.1": "llama-bpe", "bert-uncased": "bert-bge"}
"""llama.cpp's own test files, models/ggml-vocab-NAME.gguf."""
COLUMNS = ("peer", "model", "smallest input", "stage", "what the peer does", "reference", "peer's")
MOST_SHOWN = 7


def rows(model: str, args: argparse.Namespace) -> Iterator[list[str]]:
    in_zoo, kind, peers = RUNS[model]
    if not (peers := [peer for peer in peers if is_wanted(peer, args)]):
        return
    folder = (args.zoo if in_zoo else args.models).resolve() / model
    os.environ["PEER_MODEL"] = str(folder)
    settings = Settings(against="", model=folder, kind=kind, inputs=args.inputs, timeout=20)
    judge = judge_for(settings)
    judge.ids = cache(judge.ids)  # type: ignore[method-assign]  # each peer gets the same texts
    for peer in peers:
        against = peer if peer in PEERS else f"py:peer_adapters:{peer}"
        if peer == "llama.cpp":
            against = f"llama.cpp:{args.gguf}/ggml-vocab-{GGUF[model]}.gguf"
        try:
            # As for a baseline, so that every difference is shrunk.
            result = check(replace(settings, against=against, writes_baseline=True), judge=judge)
        except CandidateError as error:
            print(f"{peer} on {model}: {error}", file=sys.stderr)
            if "pip install" in str(error) or "FileNotFoundError" in str(error):
                sys.exit(f"{peer} is not installed whole")
            yield [name_of(peer), model, "refuses the model"]
            continue
        print(text_report(result), file=sys.stderr)
        if result.error:
            sys.exit(f"{peer} could not be checked on {model}: {result.error}")
        found = [cells(finding) for finding in (*result.accepted, *result.findings)]
        yield from ([name_of(peer), model, *row] for row in found or [["none found"]])


def is_wanted(peer: str, args: argparse.Namespace) -> bool:
    if args.peer and peer not in args.peer:
        return False
    if util.find_spec(peer.replace(".", "_")) and (args.gguf or peer != "llama.cpp"):
        return True
    print(f"left out {peer}, which is not installed or lacks --gguf", file=sys.stderr)
    return False


def name_of(peer: str) -> str:
    package = "llama-cpp-python" if peer == "llama.cpp" else peer
    return f"{package} {metadata.version(package)}"


def cells(finding: Finding) -> list[str]:
    mismatch, fault = finding.mismatch, finding.fault
    expected: Any = mismatch.expected
    actual: Any = mismatch.actual
    if isinstance(actual, Failure):
        does, outcomes = f"{actual.problem} {fault.topic}".strip(), [code(expected), ""]
    else:
        does = fault.how or f"differs on {fault.topic}"
        start = common_ends(expected, actual)[0] if len(expected) > MOST_SHOWN else 0
        outcomes = ["… " * bool(start) + code(side[start:]) for side in (expected, actual)]
    return [code(mismatch.case), fault.stage, does, *outcomes]


def code(value: Any) -> str:
    if not isinstance(value, str):
        value = (*value[:MOST_SHOWN], *["…"] * (len(value) > MOST_SHOWN))
    return "`" + spelled(value, 40).replace("`", r"\x60").replace("|", r"\|") + "`"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, help="a folder with gpt2/ and the other models")
    parser.add_argument("zoo", type=Path, help="the folder that fetch_models.py fills")
    parser.add_argument("--gguf", type=Path, help="the folder models/ of llama.cpp's sources")
    parser.add_argument("--inputs", type=int, default=2500, help="for each check")
    parser.add_argument("--peer", action="append", help="only this one; may be repeated")
    parser.add_argument("--model", action="append", choices=RUNS, help="the same")
    args = parser.parse_args()
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for model in args.model or RUNS:
        for row in rows(model, args):
            print(f"| {' | '.join(row + [''] * (len(COLUMNS) - len(row)))} |", flush=True)


if __name__ == "__main__":
    main()
