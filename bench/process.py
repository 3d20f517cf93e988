"""Peak memory, which only a new process can show."""

import json
import re
import subprocess
import sys
from pathlib import Path

from .peers import LIBRARIES


def peak_memory(library: str, file: str, documents: list[bytes]) -> list[float]:
    """Return the MB that are added by encoding one word, and then by a batch of the documents."""
    texts = "\n".join(json.dumps(document.decode()) for document in documents).encode()
    said = subprocess.check_output([sys.executable, "-m", __name__, library, file], input=texts)
    return list(map(float, said.split()))


def _peak() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def _measure(library: str, file: str) -> None:
    texts = list(map(json.loads, sys.stdin))  # a line at a time, so that reading sets no peak
    before = _peak()
    tokenizer = LIBRARIES[library].opened(file)
    for batch in ["a"], texts:
        LIBRARIES[library].batch(tokenizer, batch)
        print(_peak() - before)


if __name__ == "__main__":
    _measure(*sys.argv[1:])
