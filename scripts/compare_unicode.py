"""Count the code points with which tokenmirror differs from its oracle. The status is 1 if any do.

Each of the 1,112,064 is tried, and for ids both alone and in several surroundings.

models      the ids of real models, against `tokenizers` or, for cl100k, tiktoken
stages      the ids of a made-up file for each stage that uses Unicode's data
properties  each property that a pattern can name
"""

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import NamedTuple
from unittest.mock import patch

import tiktoken
from tiktoken.load import load_tiktoken_bpe
from tiktoken_ext import openai_public

from tokenmirror import fast, reference

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "support"))
import hf_files
import unicode_probes as probing
from unicode_probes import EVERY_CHARACTER

HALVES = {"fast": fast, "reference": reference}
MODELS = {
    "gpt2": "tokenizer.json",
    "llama3.1": "tokenizer.json",
    "qwen3": "tokenizer.json",
    "bert-uncased": "tokenizer.json",
    "t5": "tokenizer.json",
    "rank-cl100k": "cl100k_base.tiktoken",
}
SURROUNDINGS = ["{0}", probing.AMONG_CLASSES + probing.AMONG_MARKS]


class Subject(NamedTuple):
    name: str
    file: Path
    oracle: Callable[[str], list[int]]
    surroundings: list[str]


def models(zoo: Path, only: str) -> Iterator[Subject]:
    for name in filter(lambda name: only in name, MODELS):
        file = zoo / name / MODELS[name]
        is_json = file.suffix == ".json"
        oracle = probing.oracle_of(json.loads(file.read_bytes())) if is_json else cl100k(file)
        yield Subject(name, file, oracle, SURROUNDINGS)


def cl100k(file: Path) -> Callable[[str], list[int]]:
    """tiktoken's own definition, with the ranks read from this file and not fetched."""
    ranks = load_tiktoken_bpe(str(file))
    with patch.object(openai_public, "load_tiktoken_bpe", return_value=ranks):
        return tiktoken.Encoding(**openai_public.cl100k_base()).encode_ordinary


def stages(only: str) -> Iterator[Subject]:
    for name, (fields, around) in probing.probes().items():
        if only in name:
            with TemporaryDirectory() as folder:
                file = hf_files.save(fields, Path(folder))
                yield Subject(name, file, probing.oracle_of(fields), ["{0}", around])


def differing_ids(subjects: Iterator[Subject], half: ModuleType) -> Iterator[tuple[str, list[str]]]:
    for name, file, oracle, surroundings in subjects:
        yield name, probing.differing(half.load(file), oracle, surroundings, EVERY_CHARACTER)


def differing_properties(only: str) -> Iterator[tuple[str, list[str]]]:
    for table in filter(lambda table: only in table, probing.PREFIXES):
        found: set[str] = set()
        for name in probing.property_names(table):
            ours = probing.frozen_members(name, EVERY_CHARACTER)
            found |= set(ours) ^ set(probing.oracles_members(name, EVERY_CHARACTER))
        yield table, [f"U+{ord(character):04X}" for character in sorted(found)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("job", choices=["models", "stages", "properties"])
    parser.add_argument("zoo", type=Path, nargs="?", help="as scripts/fetch_models.py fills it")
    parser.add_argument("--only", default="", help="a part of the names to try")
    parser.add_argument("--half", choices=HALVES, default="fast")
    args = parser.parse_args()
    if (args.job == "models") != bool(args.zoo):
        parser.error("models takes the zoo's folder, and the other jobs take none")
    if args.job == "properties":
        results = differing_properties(args.only)
    else:
        subjects = models(args.zoo, args.only) if args.zoo else stages(args.only)
        results = differing_ids(subjects, HALVES[args.half])
    counts = []
    for name, found in results:
        print(f"{name}: {len(found):,} code points differ", *found[:5], flush=True)
        counts.append(len(found))
    if not counts:
        parser.error(f"no name has {args.only!r} in it")
    sys.exit(any(counts))


if __name__ == "__main__":
    main()
