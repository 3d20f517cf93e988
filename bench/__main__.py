"""Print the tables of docs/benchmarks.md, each measured in a new process."""

import argparse
import importlib
import os
import pkgutil
import subprocess
import sys
from pathlib import Path

from . import families
from .method import TABLES, Setting

ZOO = Path(os.environ.get("TOKENMIRROR_ZOO") or Path(__file__).parent.parent / ".zoo")


def find_tables() -> None:
    for module in pkgutil.iter_modules(families.__path__):
        importlib.import_module(f"{families.__name__}.{module.name}")


def print_table(name: str, setting: Setting) -> None:
    table = TABLES[name]
    # Before any peer is imported, since they size their thread pools once.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-table.threads :])
    os.environ["RAYON_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = str(table.threads)
    if setting.sources:
        sys.path.insert(0, str(setting.sources))
    print(f"\n### {name}\n\n{table.rows.__doc__}\n")
    for index, row in enumerate(table.rows(setting)):
        if index == 0:
            print(f"| {' | '.join(row)} |\n|{'---|' * len(row)}")
        print(f"| {' | '.join(row.values())} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of UTF-8 files named *.txt")
    parser.add_argument("models", type=Path, help="a folder with gpt2/ and the other models")
    parser.add_argument("--sources", type=Path, help="measure against these, not against peers")
    parser.add_argument("--only", default="", help="a part of the tables' names")
    parser.add_argument("--corpus", action="append", default=[], help="only this one, as in: en")
    parser.add_argument("--model", action="append", default=[], help="only this one, as in: qwen3")
    parser.add_argument("--runs", type=int, default=3, help="to take the median of")
    parser.add_argument("--in-this-process", metavar="TABLE", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if not any(args.corpora.glob("*.txt")):
        parser.error(f"{args.corpora} has no *.txt file")
    setting = Setting(
        args.corpora,
        args.models,
        args.sources,
        ZOO,
        args.runs,
        tuple(args.corpus),
        tuple(args.model),
    )
    find_tables()
    if args.in_this_process:
        print_table(args.in_this_process, setting)
        return
    for name, table in TABLES.items():
        if args.only in name and table.against_sources == bool(args.sources):
            # Not through multiprocessing, in whose workers gigatoken keeps to one thread.
            command = [sys.executable, "-m", "bench", *sys.argv[1:], "--in-this-process", name]
            if subprocess.run(command).returncode:
                sys.exit(f"the table {name} failed")


main()
