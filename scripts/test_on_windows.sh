#!/usr/bin/env bash
# Cross-compile the core for Windows on x86-64, and run pytest on a Windows Python under Wine.
# Usage: test_on_windows.sh SCRATCH_FOLDER [PYTEST_ARGUMENTS...]
# Unless a path in tests/ is named, it runs a short selection. It changes nothing but the folder.
set -euo pipefail
work=$(realpath -m "${1:?name a scratch folder}")
shift
root=$work/python site=$work/python/Lib/site-packages compiler=x86_64-w64-mingw32-gcc
cd "$(dirname "$0")/.."

need() {
    command -v "$1" >/dev/null || { echo "$0 needs $1: $2" >&2 && exit 2; }
}
need wine "install Debian's wine and wine64"
need $compiler "install Debian's gcc-mingw-w64-x86-64"
need micromamba "it fetches conda-forge's Python for Windows"
need uv "pip install uv cffi setuptools"

# Wine 8's own C library lacks functions that numpy calls, so Python's copy of Microsoft's is used.
# The others are turned off: they would ask questions, or keep looking for game controllers.
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml,winedbg.exe,winebus.sys="
export WINEPREFIX=$work/wine WINEDEBUG=-all
unset PYTHONPATH

if [ ! -e "$work/ready" ]; then
    rm -rf "$root"
    micromamba create -qy -r "$work/mamba" -p "$root" --platform win-64 \
        --override-channels -c conda-forge python=3.12 >/dev/null
    rm -rf "$root/lib" # Wine would take it for Lib
    # Wine 8 crashes in these two, and `platform` and `shutil` can do without them.
    rm "$root/DLLs/_wmi.pyd"
    echo "import _winapi; del _winapi.CopyFile2" >"$site/wine.pth"
    # Rust's library asks this file for random bytes, and Wine 8 does not have it.
    $compiler -shared -o "$root/bcryptprimitives.dll" -x c - <<'END'
#include <windows.h>
#include <ntsecapi.h>
BOOL ProcessPrng(BYTE *bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
END
    wine wineboot --init 2>/dev/null
    wine winecfg -v win10
    touch "$work/ready"
fi

# From a copy, because a build leaves files in its folder.
rm -rf "$work/source"
mkdir "$work/source"
cp -r cli conformance corpus explain fast reference setup.* pyproject.toml README.md "$work/source"
TOKENMIRROR_NO_C=1 uv build -q --wheel "$work/source"
uv pip install -q --target "$site" --python-platform windows --python-version 3.12 \
    --reinstall-package tokenmirror "$work"/source/dist/*.whl \
    hypothesis pyarrow pytest tiktoken tokenizers

if [ ! -e "$work/_core.pyd" ] || [ -n "$(find csrc -type f -newer "$work/_core.pyd")" ]; then
    options=$(python -c "import runpy; print(*runpy.run_path('csrc/build.py')['MINGW_OPTIONS'])")
    python -c "import runpy; runpy.run_path('csrc/build.py')['ffi'].emit_c_code('$work/glue.c')"
    $compiler $options -Werror -shared -Icsrc -Icsrc/include \
        -isystem "$root/include" "$work/glue.c" $(find csrc -name "*.c") "$root/python3.dll" \
        -static-libgcc -o "$work/_core.pyd"
fi
cp "$work/_core.pyd" "$site/tokenmirror/fast"

# The core, and then what Windows does in a way of its own: streams, wildcards, locks and processes.
short="(fast and texts-demo) or test_threads or test_helper_threads or gpt2-utf-8
    or (leaping and narrow) or a_pipe_gets or reader_that_has_gone or wildcards
    or (a_kill_leaves and npy) or fast_is_the_default or hung_candidate or (right_program and behaves)"
[[ $* == *tests* ]] || set -- -m "not torch" -k "$(echo $short)" tests/test_golden.py tests/cli \
    tests/fast/test_{threads,helper_threads,byte_bpe_differential}.py \
    tests/conformance/test_kit_candidates.py "$@"
# Without cached bytecode, each start of the command takes many seconds.
unset PYTHONDONTWRITEBYTECODE
export PYTHONPYCACHEPREFIX=Z:$work/bytecode
# Through pipes, because Wine cannot hand every kind of Unix file to a Windows program.
: | wine "$root/python.exe" -m pytest -p no:cacheprovider "$@" 2>&1 | cat
