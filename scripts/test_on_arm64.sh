#!/usr/bin/env bash
# Cross-compile the core for 64-bit ARM, and run pytest on Debian's ARM Python under qemu-user.
# Usage: test_on_arm64.sh SCRATCH_FOLDER PYTEST_ARGUMENTS...
# Needs qemu-user, gcc-aarch64-linux-gnu, and a Python with cffi. It changes nothing but the folder.
set -euo pipefail
work=$(realpath -m "$1")
shift
root=$work/root site=$work/site
cd "$(dirname "$0")/.."

if [ ! -e "$work/ready" ]; then
    mkdir -p "$work"/apt/{lists,archives}/partial "$root"
    touch "$work/apt/status"
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User=root
        -o Dir::State="$work/apt" -o Dir::State::status="$work/apt/status" -o Dir::Cache="$work/apt")
    "${apt[@]}" update
    "${apt[@]}" install -y --download-only --no-install-recommends python3 libpython3-dev libstdc++6
    for package in "$work"/apt/archives/*.deb; do dpkg-deb -x "$package" "$root"; done
    version=$(readlink "$root/usr/bin/python3")
    python -m pip install -q --target "$site" --python-version "${version#python}" \
        --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 --only-binary :all: \
        cffi hypothesis numpy protobuf pytest regex sentencepiece six
    python -m pip install -q --target "$site" jieba==0.42.1
    touch "$work/ready"
fi

rm -rf "$site/tokenmirror"
mkdir "$site/tokenmirror"
cp -r reference fast conformance corpus explain "$site/tokenmirror"
python -c "import runpy; runpy.run_path('csrc/build.py')['ffi'].emit_c_code('$work/glue.c')"
options=$(python -c "import runpy; print(*runpy.run_path('csrc/build.py')['GCC_OPTIONS'])")
aarch64-linux-gnu-gcc $options -Werror -pthread -fPIC -shared \
    -Icsrc -Icsrc/include -isystem "$root/usr/include/$(readlink "$root/usr/bin/python3")" \
    -idirafter "$root/usr/include" "$work/glue.c" $(find csrc -name "*.c") -lm \
    -o "$site/tokenmirror/fast/_core.abi3.so"

# Naming the path makes the tests fail if the core does not have it.
export PYTHONPATH=$site TOKENMIRROR_CPU=neon
exec qemu-aarch64 -L "$root" "$root/usr/bin/python3" -m pytest -p no:cacheprovider "$@"
