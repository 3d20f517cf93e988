"""This build's speed over another's, such as the last release's. The two take turns.

pip install --no-deps --target OLD path/to/the/other/checkout
python -m bench.against_build OLD CORPORA MODEL...
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

from .method import Setting, figure

# One process cannot hold two builds. So each has its own, which times a job for each line it reads.
WORKER = """
import gc, json, sys, time
import numpy
from tokenmirror import fast

documents = json.loads(input())
for job in map(str.strip, sys.stdin):
    texts = [document.encode().decode() for document in documents]
    if job == "short lines":
        texts = [line for text in texts[::20] for line in text.splitlines() if len(line) < 200]
    elif job == "decode":
        tok.decode(tok.encode("a"))
        rows = tok.encode_batch(texts[::5]).tolist()
    gc.collect()  # or a short job would pay for searching what the load before it made
    start = time.perf_counter()
    if job == "load":
        tok = fast.load(sys.argv[1])
        tok.encode("a")
    elif job == "short lines":
        list(map(tok.encode, texts))
    elif job == "decode":
        list(map(tok.decode, rows))
    else:
        tok.encode_batch(texts, threads=1)
    print(time.perf_counter() - start, flush=True)
"""
JOBS = "load", "batch", "batch again", "short lines", "decode"

Environment = dict[str, str]
Timer = Callable[[str], float]


@contextmanager
def worker(build: Environment, model: str, texts: str) -> Iterator[Timer]:
    command = [sys.executable, "-P", "-c", WORKER, model]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=build, text=True, **pipes) as process:
        print(texts, file=process.stdin)

        def time_job(job: str) -> float:
            print(job, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        time_job("load")  # which waits for the imports
        yield time_job


def time_command(build: Environment, _: str) -> float:
    start = perf_counter()
    command = [sys.executable, "-P", "-m", "tokenmirror.cli", "encode", "Hello, world"]
    subprocess.run(command, env=build, check=True, capture_output=True)
    return perf_counter() - start


def compare(name: str, jobs: tuple[str, ...], theirs: Timer, ours: Timer, runs: int) -> None:
    """A shared machine's speed drifts, so each ratio is of two times that are taken together."""
    turns = [{job: theirs(job) / ours(job) for job in jobs} for _ in range(runs)]
    ratios = (f"{job} {figure(median(turn[job] for turn in turns))}x" for job in jobs)
    print(f"{name}: {', '.join(ratios)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.against_build", description=__doc__)
    parser.add_argument("other", type=Path, help="the folder that the other build is installed in")
    parser.add_argument("corpora", type=Path, help="a folder of UTF-8 files named *.txt")
    parser.add_argument("models", nargs="+", help="whatever `load` takes")
    parser.add_argument("--corpus", action="append", default=[], help="only this one, as in: en")
    parser.add_argument("--runs", type=int, default=5, help="to take the median of")
    args = parser.parse_args()
    if not (args.other / "tokenmirror").is_dir():
        parser.error(f"tokenmirror is not installed in {args.other}")
    setting = Setting(args.corpora, Path(), None, Path(), args.runs, tuple(args.corpus))
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-1:])
    builds = os.environ | {"PYTHONPATH": str(args.other)}, dict(os.environ)
    commands = (partial(time_command, build) for build in builds)
    compare("tokenmirror encode", ("whole process",), *commands, args.runs)
    for corpus in setting.corpus_names():
        texts = json.dumps([text.decode() for text in setting.documents(corpus)])
        for model in args.models:
            with worker(builds[0], model, texts) as theirs, worker(builds[1], model, texts) as ours:
                compare(f"{Path(model).name}, {corpus}", JOBS, theirs, ours, args.runs)


if __name__ == "__main__":
    main()
