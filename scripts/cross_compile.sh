#!/usr/bin/env bash
# Compile and link the core for systems that the tests cannot be run on, with warnings as errors.
# Usage: cross_compile.sh SCRATCH_FOLDER [ZIG_TARGETS...]
# Needs a Python with cffi, setuptools and ziglang. It changes nothing but the folder.
set -euo pipefail
work=$(realpath -m "${1:?name a scratch folder}")
shift
[ $# -gt 0 ] || set -- x86_64-macos aarch64-macos x86_64-linux-musl
cd "$(dirname "$0")/.."

zig=$(python -c "import ziglang; print(ziglang.__path__[0])")/zig
export ZIG_GLOBAL_CACHE_DIR=$work/cache ZIG_LOCAL_CACHE_DIR=$work/cache
mkdir -p "$work"
python -c "import runpy; runpy.run_path('csrc/build.py')['ffi'].emit_c_code('$work/glue.c')"
# This Python's headers stand in for the target's: the binding uses only the stable ABI.
headers=$(python -c "import sysconfig; print(sysconfig.get_path('include'))")
options=$(python -c "import runpy; print(*runpy.run_path('csrc/build.py')['GCC_OPTIONS'])")
core=$(find csrc -name "*.c" -not -path "csrc/python/*")

for target; do
    # Clang warns before it optimizes, so -O0 finds as much, and sooner.
    build=("$zig" cc -target "$target" $options -O0 -g0 -fno-sanitize=undefined -Werror -shared
        -Icsrc -Icsrc/include -isystem "$headers")
    case $target in
    *-macos) strict=() lenient=(-undefined dynamic_lookup) ;;
    *) strict=(-z defs) lenient=() ;;
    esac
    # Python's own functions are found only when the module is loaded. So the core is linked alone,
    # where a function that the system lacks is an error, and the binding apart from it.
    "${build[@]}" $core "${strict[@]}" -o "$work/core-$target.so"
    "${build[@]}" "$work/glue.c" csrc/python/*.c "${lenient[@]}" -o "$work/binding-$target.so"
    echo "$target: compiled and linked"
done

# Microsoft's compiler does not run here. This shows that its branches are valid C, and that the
# rest has none of GNU's extensions.
clang=("$zig" clang --target=x86_64-w64-mingw32 -fms-extensions $options -pedantic -Wvla -Werror
    -Wno-missing-braces -Wno-language-extension-token -nostdinc -Icsrc -Icsrc/include
    -isystem "${zig%zig}lib/include" -isystem "${zig%zig}lib/libc/include/any-windows-any")
"${clang[@]}" -x c-header scripts/as_microsoft.h -o "$work/as_microsoft.pch"
"${clang[@]}" -fsyntax-only -include-pch "$work/as_microsoft.pch" $core
echo "the branches for Microsoft's compiler: checked by Clang"
