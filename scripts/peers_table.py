"""Print the table of peers in docs/conformance.md: a default `tokenmirror check` of each."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path
from typing import Any

from tokenmirror.conformance.candidates.peers import PEERS
from tokenmirror.conformance.reports.spelling import quoted

KINDS = {"gpt2": "byte-bpe", "cpm2": "cpm", "llama2": "sentencepiece", "t5": "sentencepiece"}
RUNS = [
    ("kitoken", "gpt2"),
    ("tokie", "gpt2"),
    ("rjieba", "cpm2"),
    ("tiktoken", "gpt2"),
    ("tokenizers", "gpt2"),
    ("tokenizers", "llama2"),
    ("tokenizers", "t5"),
    ("sentencepiece", "llama2"),
    ("sentencepiece", "t5"),
]


def check(peer: str, model: Path) -> dict[str, Any]:
    against = peer if peer in PEERS else f"py:peer_adapters:{peer}"
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        options = ["--model", model, "--kind", KINDS[model.name], "--against", against]
        status = subprocess.call(
            [sys.executable, "-m", "tokenmirror.cli", "check", *options, "--json", report],
            cwd=Path(__file__).parent,
            env=os.environ | {"PEER_MODEL": str(model)},
            stdout=sys.stderr,
        )
        if status not in (0, 1) or not report.exists():
            sys.exit(f"{peer} could not be checked on {model}")
        return json.loads(report.read_bytes())


def cells(mismatch: dict[str, Any]) -> list[str]:
    outcomes = [mismatch["expected"], mismatch["actual"]]
    shown = [mismatch["problem"] if outcome is None else code(outcome) for outcome in outcomes]
    stage = "newer Unicode" if mismatch["newer_unicode"] else mismatch["stage"]
    return [code(mismatch["text"]), stage, *shown]


def code(value: str | list[int]) -> str:
    text = quoted(value) if isinstance(value, str) else str(value)
    return "`" + text.replace("`", r"\x60").replace("|", r"\|") + "`"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, help="a folder with gpt2/ and the other models")
    parser.add_argument("--peer", choices=dict(RUNS), help="only this one")
    args = parser.parse_args()
    lines = ["| peer | model | smallest input | stage | reference | peer's |", "|---" * 6 + "|"]
    for peer, model in RUNS:
        if args.peer in (None, peer):
            mismatches = check(peer, args.models.resolve() / model)["mismatches"]
            for row in [*map(cells, mismatches)] or [["none found", "", "", ""]]:
                lines.append(f"| {peer} {metadata.version(peer)} | {model} | {' | '.join(row)} |")
    print("\n".join(lines))


if __name__ == "__main__":
    main()
