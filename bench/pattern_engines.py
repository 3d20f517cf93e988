"""Time the pattern engine alone against PCRE2's JIT. It needs a C compiler and PCRE2's headers."""

import argparse
import os
import shlex
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cffi import FFI

from tokenmirror.fast import core
from tokenmirror.fast.stages.splits.tables import pattern_tables
from tokenmirror.reference.pipeline.pre_tokenizers import patterns

CSRC = Path(__file__).parent.parent / "csrc"
PATTERNS = {"GPT-2": patterns.GPT2, "cl100k": patterns.CL100K, "o200k": patterns.O200K}
SAMPLE_BYTES = 4_000_000


def build(folder: Path) -> Any:
    sources = [Path(__file__).with_suffix(".c"), *CSRC.glob("patterns/*.c")]
    sources += [CSRC / "runtime/allocate.c", CSRC / "runtime/tables.c", CSRC / "platform/memory.c"]
    flags = ["-O3", "-shared", "-fPIC", f"-I{CSRC}", f"-I{CSRC / 'include'}"]
    flags += shlex.split(os.environ.get("CFLAGS", ""))
    subprocess.run(["cc", *flags, *sources, "-lpcre2-8", "-o", folder / "both.so"], check=True)
    ffi = FFI()
    ffi.cdef("long by_tables(void *, char *, size_t); long by_pcre2(char *, char *, size_t);")
    return ffi.dlopen(str(folder / "both.so"))


def measured(engine: Callable[[Any, bytes, int], int], pattern: Any, text: bytes) -> str:
    seconds = []
    for _ in range(5):
        start = time.process_time()
        words = engine(pattern, text, len(text))
        seconds.append(time.process_time() - start)
    if words < 0:
        raise RuntimeError("an engine failed")
    return f"{len(text) / min(seconds) / 1e6:.0f} MB/s, {words:,} words"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="the corpora, in UTF-8")
    files = parser.parse_args().files
    with TemporaryDirectory() as folder:
        engines = build(Path(folder))
        for name, pattern in PATTERNS.items():
            borrowed: list[object] = []
            tables = core.ffi.new("tm_tables *", core.c_tables(pattern_tables(pattern), borrowed))
            for file in files:
                text = file.read_bytes()[:SAMPLE_BYTES].decode(errors="ignore").encode()
                ours = measured(engines.by_tables, tables, text)
                theirs = measured(engines.by_pcre2, pattern.source.encode(), text)
                print(f"{name}, {file.stem}: tables {ours}; PCRE2 {theirs}")


if __name__ == "__main__":
    main()
