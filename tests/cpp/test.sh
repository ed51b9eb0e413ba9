#!/usr/bin/env bash
# Uses a release's archive for C and C++ as a user would, outside the checkout and with no Rust on
# the path: through find_package, FetchContent and pkg-config. Needs CMake, an OpenCL device and
# the de_DE.UTF-8 locale.
#
#   tests/cpp/test.sh ARCHIVE
set -euo pipefail
archive=$(realpath "$1")
cd "$(dirname "$0")"
project=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

mkdir bin "a prefix"
ln -s "$(command -v cmake)" bin
PATH=$PWD/bin:/usr/bin:/bin
tar -xzf "$archive" -C "a prefix" --strip-components 1
"a prefix/bin/zekit" --version
grep -q '^rspirv ' "a prefix/THIRD-PARTY-NOTICES"
cmp "a prefix/LICENSE" "$project/../../LICENSE"

cmake -S "$project" -B found -DCMAKE_PREFIX_PATH="$PWD/a prefix" -DSTRICT_CHECKS=ON --log-level WARNING
cmake --build found --parallel "$(nproc)" --target tests start reference reference-static
# glibc's newlocale leaks its copy of LOCPATH.
echo leak:__argz_add_sep >leaks
LSAN_OPTIONS=suppressions=leaks:print_suppressions=0 LC_ALL=de_DE.UTF-8 timeout 300 found/tests ,
# PoCL never frees its compiler.
ASAN_OPTIONS=detect_leaks=0 ZEKIT_DEVICE=opencl timeout 300 found/tests
found/reference >expected
found/start --bits | diff expected -
found/reference-static | diff expected -

cmake -S "$project" -B fetched -DFETCH="$archive" --log-level WARNING
cmake --build fetched --target reference
fetched/reference | diff expected -

mv "a prefix" moved
read -ra flags < <(PKG_CONFIG_PATH=moved/lib/pkgconfig pkg-config --cflags --libs zekit)
cc "$project/../bindings/reference.c" "${flags[@]}" -o reference
LD_LIBRARY_PATH=moved/lib ./reference | diff expected -
