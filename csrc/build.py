"""Tells cffi how to build `tokenmirror.fast._core`. setup.py runs this from the project's root."""

import re
import sysconfig
from pathlib import Path

from cffi import FFI

CSRC = Path("csrc")
HEADERS = ["include/tokenmirror.h", "include/table_values.h", "python/binding.h"]
SOURCES = sorted(CSRC.rglob("*.c"))


def stage_declarations() -> str:
    """Declare each `STAGE(name, …)` of the sources, so that a new stage needs no list in C."""
    code = "".join(source.read_text(encoding="utf-8") for source in SOURCES)
    names = re.findall(r"^STAGE\((\w+),", code, re.MULTILINE)
    return "".join(f"extern const tm_stage_type *const tm_stage_{name};\n" for name in names)


ffi = FFI()
for header in HEADERS:
    lines = (CSRC / header).read_text(encoding="utf-8").splitlines()
    ffi.cdef("\n".join(line for line in lines if not line.startswith("#")))
ffi.cdef(stage_declarations())
ffi.set_source(
    "tokenmirror.fast._core",
    "".join(f'#include "{header}"\n' for header in HEADERS) + stage_declarations(),
    sources=list(map(str, SOURCES)),
    depends=sorted(map(str, CSRC.rglob("*.h"))),
    define_macros=[("Py_GIL_DISABLED", "1")] if sysconfig.get_config_var("Py_GIL_DISABLED") else [],
    include_dirs=[str(CSRC), str(CSRC / "include")],
    extra_compile_args=["-std=c11", "-O3", "-Wall", "-Wextra", "-fvisibility=hidden", "-pthread"],
    extra_link_args=["-pthread"],
)
