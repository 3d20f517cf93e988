"""Building the C core with sanitizers, and running a module of this package on such a build."""

import contextlib
import importlib.util
import os
import runpy
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
NAME = "tokenmirror.fast._core"
WRAPPED = "malloc", "calloc", "realloc", "posix_memalign", "free"


@dataclass(frozen=True)
class Core:
    file: Path
    runtime: str

    def run(self, module, *args, **options):
        environment = os.environ | {
            "LD_PRELOAD": self.runtime,
            "PYTHONPATH": os.pathsep.join([str(HERE.parent), *sys.path]),
            "PYTHONHASHSEED": "0",
            "PYTHONMALLOC": "malloc",  # Python's own allocator would hide overflows
            "OPENBLAS_NUM_THREADS": "1",
            # Python does not free everything at exit. allocator.c finds the core's leaks.
            "ASAN_OPTIONS": "detect_leaks=0:malloc_context_size=0:quarantine_size_mb=32",
            "TSAN_OPTIONS": "halt_on_error=1",
        }
        command = [sys.executable, "-m", __name__, self.file, module, *map(str, args)]
        return subprocess.run(command, env=environment, **options)


def with_address_sanitizer(folder):
    """With UBSan too, libFuzzer's coverage, and allocator.c."""
    import atheris

    flags = ["-fsanitize=address,undefined,fuzzer-no-link", "-fno-sanitize-recover=all"]
    flags += [HERE / "allocator.c", *(f"-Wl,--wrap={name}" for name in WRAPPED)]
    return Core(_build(folder, "clang", flags), f"{atheris.path()}/asan_with_fuzzer.so")


def with_thread_sanitizer(folder):
    runtime = subprocess.check_output(["gcc", "-print-file-name=libtsan.so"], text=True).strip()
    return Core(_build(folder, "gcc", ["-fsanitize=thread"]), runtime)


def _build(folder, compiler, flags):
    glue, core = folder / "glue.c", folder / "_core.so"
    with contextlib.chdir(ROOT):
        runpy.run_path("csrc/build.py")["ffi"].emit_c_code(str(glue))
    includes = [
        f"-I{ROOT / each}" for each in ("csrc", "csrc/include", sysconfig.get_path("include"))
    ]
    sources = [glue, *sorted(ROOT.glob("csrc/**/*.c"))]
    common = ["-std=c11", "-O1", "-g1", "-w", "-shared", "-fPIC", "-pthread"]
    subprocess.run([compiler, *common, *includes, *flags, *sources, "-lm", "-o", core], check=True)
    return core


if __name__ == "__main__":
    _, file, *sys.argv = sys.argv
    spec = importlib.util.spec_from_file_location(NAME, file)
    sys.modules[NAME] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[NAME])
    runpy.run_module(f"{__package__}.{sys.argv[0]}", run_name="__main__")
