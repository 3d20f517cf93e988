"""This build's speed over another's, such as the last release's. The two take turns.

pip install --no-deps --target OLD path/to/the/other/checkout
python -m bench.against_build OLD CORPORA MODEL...
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

from .method import Setting, figure

# Each is timed in a new process, since one process cannot hold two builds.
JOBS = """
import json, sys, time
from tokenmirror import fast

def timed(job, *inputs):
    start = time.perf_counter()
    result = job(*inputs)
    return time.perf_counter() - start, result

import numpy
texts = json.load(sys.stdin)
lines = [line for text in texts[::20] for line in text.splitlines() if len(line) < 200]
seconds = {}
seconds["load"], tok = timed(fast.load, sys.argv[1])
tok.decode(tok.encode("a"))
seconds["batch"], batch = timed(lambda: tok.encode_batch(texts, threads=1))
seconds["batch again"], _ = timed(lambda: tok.encode_batch(texts, threads=1))
seconds["short lines"], _ = timed(lambda: list(map(tok.encode, lines)))
seconds["decode"], _ = timed(lambda rows: list(map(tok.decode, rows)), batch.tolist()[::5])
json.dump(seconds, sys.stdout)
"""

Environment = dict[str, str]
Seconds = dict[str, float]


def run_jobs(build: Environment, model: str, texts: bytes) -> Seconds:
    said = subprocess.check_output(
        [sys.executable, "-P", "-c", JOBS, model], input=texts, env=build
    )
    return dict(json.loads(said))


def run_command(build: Environment) -> Seconds:
    start = perf_counter()
    command = [sys.executable, "-P", "-m", "tokenmirror.cli", "encode", "Hello, world"]
    subprocess.run(command, env=build, check=True, capture_output=True)
    return {"whole process": perf_counter() - start}


def compare(name: str, measure: Callable[[Environment], Seconds], other: Path, runs: int) -> None:
    ours = dict(os.environ)
    theirs = ours | {"PYTHONPATH": str(other)}
    turns = [(measure(theirs), measure(ours)) for _ in range(runs)]
    ratios = {job: median(old[job] / new[job] for old, new in turns) for job in turns[0][0]}
    print(f"{name}: " + ", ".join(f"{job} {figure(r)}x" for job, r in ratios.items()), flush=True)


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
    compare("tokenmirror encode", run_command, args.other, args.runs)
    for corpus in setting.corpus_names():
        texts = json.dumps([text.decode() for text in setting.documents(corpus)]).encode()
        for model in args.models:
            measure = partial(run_jobs, model=model, texts=texts)
            compare(f"{Path(model).name}, {corpus}", measure, args.other, args.runs)


if __name__ == "__main__":
    main()
