"""Tells cffi how to build `tokenmirror.fast._core`. setup.py runs this from the project's root."""

import re
import sys
import sysconfig
from pathlib import Path

from cffi import FFI

CSRC = Path("csrc")
HEADERS = ["include/tokenmirror.h", "include/table_values.h", "python/binding.h"]
SOURCES = sorted(CSRC.rglob("*.c"))

# Scores must round as they do in Python, so no compiler may fuse a multiplication with an addition.
GCC_OPTIONS = ["-std=c11", "-O3", "-ffp-contract=off", "-Wall", "-Wextra", "-fvisibility=hidden"]
# On Windows, GCC does not align the stack for the AVX registers that it keeps there.
MINGW_OPTIONS = [*GCC_OPTIONS, "-Wa,-muse-unaligned-vector-move"]
# Without /utf-8, the sources are read in the system's code page. The core narrows integers on
# purpose and negates unsigned ones, which are the warnings that are turned off.
MSVC_OPTIONS = ["/std:c11", "/experimental:c11atomics", "/utf-8", "/fp:precise"]
MSVC_OPTIONS += ["/wd4018", "/wd4146", "/wd4244", "/wd4267"]

if "MSC" in sys.version:  # an extension is built with the compiler that built Python
    compile_options, link_options = MSVC_OPTIONS, []
elif sys.platform == "win32":
    compile_options, link_options = MINGW_OPTIONS, []
else:
    compile_options, link_options = [*GCC_OPTIONS, "-pthread"], ["-pthread", "-lm"]

if sys.maxsize < 2**32 or sys.byteorder != "little":
    sys.exit(
        "tokenmirror's C core needs a 64-bit, little-endian Python; "
        "set TOKENMIRROR_NO_C=1 to install without it"
    )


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
    extra_compile_args=compile_options,
    extra_link_args=link_options,
)
