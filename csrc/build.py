"""Tells cffi how to build `tokenmirror.fast._core`. setup.py runs this from the project's root."""

from pathlib import Path

from cffi import FFI

CSRC = Path("csrc")
HEADERS = ["tokenmirror.h", "binding.h", "cpm.h", "sentencepiece.h", "hf.h"]

ffi = FFI()
for header in HEADERS:
    lines = (CSRC / header).read_text(encoding="utf-8").splitlines()
    ffi.cdef("\n".join(line for line in lines if not line.startswith("#")))
ffi.set_source(
    "tokenmirror.fast._core",
    "\n".join(f'#include "{header}"' for header in HEADERS),
    sources=sorted(map(str, CSRC.glob("*.c"))),
    depends=sorted(map(str, CSRC.glob("*.h"))),
    include_dirs=[str(CSRC)],
    extra_compile_args=["-std=c11", "-O3", "-Wall", "-Wextra", "-fvisibility=hidden", "-pthread"],
    extra_link_args=["-pthread"],
)
