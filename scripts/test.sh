#!/usr/bin/env bash
# Runs the named suites, or all but `intel`; `all` is every one. See docs/testing.md.
# A suite that lacks a tool is listed as not run, and with CI=true it fails.
#
#   scripts/test.sh [SUITE… | all]
# shellcheck disable=SC2329 # Suites are called by name.
set -uo pipefail
cd "$(dirname "$0")/.." || exit
export ZEKIT_TOOLS=${ZEKIT_TOOLS:-$HOME/.cache/zekit/tools}
# Absolute, since some suites work in other folders.
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR
# One optimised build with debug assertions serves every script, provided that each passes
# --workspace: other selections give the dependencies other features.
export CARGO_PROFILE_DEV_OPT_LEVEL=2 CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0
# So that `make demo` shares the release build of the other suites.
export WEBGPU=yes
# Only the webgpu suite sees Vulkan's drivers. The others would repeat it, and count Mesa's leaks.
export VK_ICD_FILENAMES=/nonexistent NODEVICE_SELECT=1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
prefix=$scratch/prefix libraries=$CARGO_TARGET_DIR/libraries dist=$scratch/dist

# Most suites keep only one core busy, so these two lanes run side by side. Each has cargo's folders
# to itself: the first the dev build's, and the second the release build's and the other targets'.
dev_lane=(clippy rust large data intel-headers simd cuda kernels catalog inspect level-zero opencl
  webgpu intel)
release_lane=(rustfmt python shell c-format coefficients header declarations abi demo symbols c c-static
  c-locale stress other-systems aarch64 c-drivers dotnet cpp java python-package mpi web docs one-release)

# shellcheck source=scripts/test/needs.sh
source scripts/test/needs.sh

suite_rustfmt() {
  cargo fmt --version >/dev/null || missing "needs rustfmt"
  cargo fmt --all --check
}

suite_python() {
  local folder bin=$ZEKIT_TOOLS/venv/bin
  tools venv
  "$bin/ruff" check
  "$bin/ruff" format --check
  # Folders are checked apart, since each of the peers' has a common.py.
  # The package and the MPI example are checked by their own suites, which install their imports.
  find_files '*.py' ':!bindings/python' ':!examples-mpi'
  dirname "${files[@]}" | sort -u | while read -r folder; do
    MYPYPATH=bindings/python/src "$bin/mypy" "$folder"/*.py
  done
}

suite_shell() {
  tools lint
  find_files '*.sh' scripts/intel-gpu-tools .ci/run
  "$ZEKIT_TOOLS/lint/bin/shellcheck" "${files[@]}"
  PATH=$ZEKIT_TOOLS/lint/bin:$PATH actionlint .github/workflows/*.yml
}

suite_c_format() {
  tools lint
  find_files '*.c' '*.h' '*.cpp' '*.hpp' ':!include/zekit.h'
  "$ZEKIT_TOOLS/lint/bin/clang-format" --dry-run --Werror "${files[@]}"
}

suite_coefficients() {
  tools venv
  "$ZEKIT_TOOLS/venv/bin/python" scripts/derive_coefficients.py --check
}

suite_clippy() {
  cargo clippy --version >/dev/null || missing "needs clippy"
  cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
}

# The oldest Rust that zekit supports is also the one for which we have other targets.
use_oldest_rust() {
  tools rust
  PATH=$ZEKIT_TOOLS/rust/bin:$PATH CARGO_TARGET_DIR=$CARGO_TARGET_DIR/oldest-rust
}

suite_other_systems() {
  use_oldest_rust
  cargo check --locked --features capi --target wasm32-unknown-unknown
  cargo check --locked --package zekit-c --package zekit-cli --target x86_64-pc-windows-msvc \
    --target aarch64-apple-darwin --target "$(rustc --print host-tuple)" 2>&1 | tee "$own/log"
  sed -n '/^warning/p' "$own/log" | diff /dev/null -
}

suite_aarch64() {
  programs cc aarch64-linux-gnu-gcc qemu-aarch64
  installed
  cc tests/bindings/reference.c -I"$prefix/include" -L"$prefix/lib" -lzekit -o "$own/reference"
  LD_LIBRARY_PATH=$prefix/lib "$own/reference" >"$own/bits"
  use_oldest_rust
  scripts/test-aarch64.sh "$own/bits"
}

suite_rust() {
  cargo_test
}

suite_large() {
  local size
  much_memory
  for size in 6 10; do
    (($(awk '/^MemAvailable/ { print $2 }' /proc/meminfo) >= size << 20)) ||
      skip "needs $size GiB of memory; any tests that need less passed"
    run_tests_that_need "$size GiB"
  done
}

suite_data() {
  [[ -n ${ZEKIT_TEST_DATA:-} ]] || skip "needs ZEKIT_TEST_DATA"
  tools conda
  run_tests_that_need ZEKIT_TEST_DATA
}

suite_intel_headers() {
  intel_tools
  run_tests_that_need "Intel's header"
}

# The conformance tests of the rust suite cover every level and device that is here. These two suites
# select them as a user would, and report those that are not.
suite_simd() {
  local level lacking=() levels=(baseline)
  [[ $(uname -m) != x86_64 ]] || levels+=(avx2 avx512)
  zekit_devices >/dev/null # A failed build must not pass for a missing level.
  for level in "${levels[@]}"; do
    if ZEKIT_SIMD=$level zekit_devices | grep "^cpu:0 .*($level)"; then
      ZEKIT_SIMD=$level cargo_test --quiet --test command
    else
      lacking+=("$level")
    fi
  done
  ((${#lacking[@]} == 0)) || skip "this CPU lacks ${lacking[*]}; the other levels passed"
}

suite_cuda() {
  local devices
  devices=$(zekit_devices)
  grep '^cuda:' <<<"$devices" || skip "needs an NVIDIA GPU"
  ZEKIT_DEVICE=cuda cargo_test --test command
  ZEKIT_EXPECT_BACKEND=cuda cargo_test --test conformance
  command -v compute-sanitizer >/dev/null || skip "passed, but compute-sanitizer is missing"
  # One test at a time: under racecheck, one that queues behind the others looks like a hang.
  for tool in memcheck initcheck racecheck synccheck; do
    CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="compute-sanitizer --tool $tool --error-exitcode 1 --report-api-errors no" \
      ZEKIT_ONLY_BACKEND=cuda ZEKIT_EXPECT_BACKEND=cuda RUST_TEST_THREADS=1 \
      cargo_test --test conformance
  done
}

suite_kernels() {
  local kernel ptxas
  tools conda
  tools venv
  ptxas=$(find "$ZEKIT_TOOLS/venv" -name ptxas -type f -print -quit)
  cargo build --locked --workspace --example emit_kernels
  mkdir "$scratch/kernels"
  "$CARGO_TARGET_DIR/debug/examples/emit_kernels" "$scratch/kernels"
  cd "$scratch/kernels"
  for kernel in *.spv; do
    "$ZEKIT_TOOLS/conda/bin/spirv-val" --target-env opencl2.2 "$kernel" || { echo "in $kernel" && false; }
  done
  for kernel in *.ptx; do
    "$ptxas" --gpu-name "$(sed -n 's/^\.target //p' "$kernel")" -o /dev/null "$kernel"
  done
  echo "$(find . -name '*.spv' | wc -l) SPIR-V and $(find . -name '*.ptx' | wc -l) PTX modules are valid"
}

suite_catalog() {
  local module
  tools conda
  cargo build --locked --workspace --example write_catalog
  mkdir -p "$scratch/catalog/docs" && cp docs/catalog.md "$scratch/catalog/docs"
  "$CARGO_TARGET_DIR/debug/examples/write_catalog" "$scratch/catalog"
  { diff -r spirv "$scratch/catalog/spirv" && diff -u docs/catalog.md "$scratch/catalog/docs"; } ||
    { echo "Run \`make spirv\`, and remove any module that it no longer writes." && false; }
  find_files 'spirv/*'
  for module in "${files[@]}"; do
    "$ZEKIT_TOOLS/conda/bin/spirv-val" --target-env opencl2.2 "$module" || { echo "in $module" && false; }
  done
}

suite_inspect() {
  tools clang
  run_tests_that_need "clang, to read its SPIR-V"
}

suite_level_zero() {
  tools conda
  tools clang
  scripts/test-level-zero.sh
}

# Runs a command with PoCL as the only OpenCL platform.
with_pocl() {
  local conda=$ZEKIT_TOOLS/conda loader=$scratch/opencl
  # Only the loader goes on the search path: the rest of its folder would hide the system's.
  mkdir -p "$loader" && ln -sf "$conda/lib/libOpenCL.so.1" "$loader"
  LD_LIBRARY_PATH=$loader${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} \
    OCL_ICD_VENDORS=$conda/etc/OpenCL/vendors POCL_CACHE_DIR=$ZEKIT_TOOLS/pocl-cache "$@"
}

suite_opencl() {
  tools conda
  programs cc
  run_tests_that_need "Khronos's headers"
  cargo_test --test opencl -- --ignored
  ZEKIT_EXPECT_BACKEND=opencl with_pocl cargo_test --test conformance
}

suite_webgpu() {
  compgen -G "/usr/share/vulkan/icd.d/lvp_icd*.json" >/dev/null ||
    missing "needs lavapipe (Debian's mesa-vulkan-drivers)"
  unset VK_ICD_FILENAMES
  # lavapipe takes minutes over the first test's kernels. It also ends a work-item's loops after
  # 65,535 turns in all, which the other three need more than.
  ZEKIT_ONLY_BACKEND=webgpu ZEKIT_EXPECT_BACKEND=webgpu cargo_test --test conformance -- \
    --skip every_team_sums_in_the_one_order --skip each_set_descends_from_its_own_start \
    --skip weights_a_loss_and_a_fixed_parameter --skip tours_agree_where_ants_measure_the_edges
}

suite_intel() {
  intel_tools
  tools clang
  scripts/check-intel.sh
}

suite_demo() {
  released
  make --no-print-directory demo
  make --no-print-directory bench CFLAGS="-O2 -Wall -Wextra -Werror" \
    ARGS="first-result pso-small de-small callback snn-cuba snn-stdp --generations 3 --device cpu" >"$scratch/lines"
  programs python3
  python3 -m json.tool --json-lines "$scratch/lines" | grep -c '"peer": "zekit"' | grep -qx 15
}

suite_header() {
  tools cargo-c
  scripts/header.sh | diff -u include/zekit.h - || { echo "Run \`make header\`." && false; }
  # cbindgen reads the whole crate, so another module's type could slip in.
  sed -n '/^typedef/{/zekit_/!p}' include/zekit.h | diff /dev/null -
  cc -std=c99 -pedantic -Wall -Wextra -Werror -fsyntax-only -x c include/zekit.h
  programs c++
  c++ -std=c++11 -pedantic -Wall -Wextra -Werror -fsyntax-only -x c++ include/zekit.h
}

suite_declarations() {
  programs python3
  python3 bindings/generate/generate.py --check
}

suite_symbols() {
  programs nm readelf
  installed
  echo "The library exports what the header declares, and needs only the C runtime:"
  cc -E -P include/zekit.h | grep -o 'zekit_[a-z0-9_]*(' | tr -d '(' | sort >"$scratch/declared"
  nm -D --defined-only -j "$prefix/lib/libzekit.so" | sort | diff -u "$scratch/declared" -
  readelf -d "$prefix/lib/libzekit.so" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | tee "$scratch/needed"
  sed -E '/^(lib(c|m|dl|rt|pthread|util|gcc_s)\.so|ld-linux)/d' "$scratch/needed" | diff /dev/null -
  diff -r spirv "$prefix/lib/spirv"
}

# run_c shared|static SOURCE… builds and runs each under ASan and UBSan.
run_c() {
  local source flags program=$scratch/program libraries=$prefix/lib
  programs pkg-config
  echo 'int main(void) {}' | cc -fsanitize=address,undefined -x c - -o "$program" ||
    missing "needs a C compiler with sanitizers"
  installed
  export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
  if [[ $1 == shared ]]; then
    read -ra flags < <(pkg-config --cflags --libs zekit)
  else
    # The linker prefers a shared library, so it is shown a folder without one.
    libraries=$scratch/static
    mkdir -p "$libraries" && cp "$prefix/lib/libzekit.a" "$libraries"
    read -ra flags < <(pkg-config --define-variable=libdir="$libraries" --static --cflags --libs zekit)
  fi
  for source in "${@:2}"; do
    echo "$source"
    cc -std=c11 -pedantic -Wall -Wextra -Werror -g -fsanitize=address,undefined \
      -fno-sanitize-recover=all "$source" "${flags[@]}" -pthread -lm -o "$program"
    LD_LIBRARY_PATH=$libraries timeout 300 "$program" 2>"$scratch/errors" ||
      { cat "$scratch/errors" && false; }
    diff /dev/null "$scratch/errors"
  done
}

suite_c() {
  find_files 'examples-c/*.c' 'tests/c/*.c' ':!tests/c/locale.c'
  run_c shared "${files[@]}"
}

# Both libraries have the same code. What linking can change is a process's start, threads, forks and exit.
suite_c_static() {
  run_c static examples-c/start.c tests/c/{{,runtime_}{exit,fork,threads},float_mode,logging}.c
}

suite_c_locale() {
  german_locale
  run_c shared tests/c/locale.c
}

# Without sanitizers, which need more memory than these allow, and replace the allocator.
suite_stress() {
  local name
  installed
  for name in soak memory crashes; do
    echo "tests/stress/$name.c"
    cc -std=c11 -pedantic -O2 -Wall -Wextra -Werror "tests/stress/$name.c" \
      -I"$prefix/include" -L"$prefix/lib" -lzekit -pthread -lm -o "$own/$name"
    LD_LIBRARY_PATH=$prefix/lib "$own/$name"
  done
}

suite_c_drivers() {
  local program bin=$CARGO_TARGET_DIR/c
  tools conda
  released
  make --no-print-directory c-programs
  "$bin/example-devices" >"$own/devices"
  if grep '^cuda:' "$own/devices"; then "$bin/run-c-programs.sh" cuda; fi
  with_pocl "$bin/run-c-programs.sh" opencl
  export ZEKIT_DEVICE=level-zero
  # The stand-in counts objects left at exit as leaks, so the tests that leave some are not for it.
  for program in "$bin"/example-* "$bin"/test-{runtime_{arguments,fork,lifetimes,modules,threads},workspace}; do
    echo "$program"
    scripts/with-stand-in.sh pvc "$program" >/dev/null
  done
  much_memory
  scripts/with-stand-in.sh dg1 "$bin/stress-full_device" population pso neurons in_degree
  ZEKIT_STAND_IN_FAULT=device-lost:AppendLaunchKernel:1 scripts/with-stand-in.sh pvc "$bin/test-runtime_faults" lost
  ZEKIT_STAND_IN_FAULT=hang:AppendLaunchKernel:1 scripts/with-stand-in.sh pvc "$bin/test-runtime_faults" timed-out
}

suite_abi() {
  programs gcc abidiff abidw
  abi/abi.sh check
}

suite_cpp() {
  programs c++ pkg-config
  tools cmake
  tools clang
  tools conda
  german_locale
  packaged
  PATH=$ZEKIT_TOOLS/cmake/bin:$PATH
  with_pocl tests/cpp/test.sh "$dist"/zekit-*-linux-*.tar.gz
  "$ZEKIT_TOOLS/clang/bin/clang-19" -std=c++20 -Wall -Wextra -Wpedantic -Werror -fsyntax-only \
    -Iinclude tests/cpp/*.cpp
  cmake -S tests/cpp -B "$scratch/from-source" -DFETCH="$PWD" -DZEKIT_TARGET_DIR="$CARGO_TARGET_DIR"
  cmake --build "$scratch/from-source" --target reference
  "$scratch/from-source/reference"
}

suite_java() {
  local group
  programs cc mvn
  ls /usr/share/maven-repo/org/{apache/maven/plugins/maven-{compiler,install,jar,resources,surefire}-plugin,junit/jupiter} >/dev/null ||
    missing "needs Debian's plugins for Maven and its JUnit, which .ci/run names"
  for group in java java-17 java-libs clang conda; do tools "$group"; done
  german_locale
  packaged java
  much_memory
  bindings/java/test.sh "$dist"/zekit-*[0-9].jar
}

suite_dotnet() {
  programs cc
  tools dotnet
  tools conda
  packaged dotnet
  with_pocl bindings/dotnet/test.sh "$dist"/Zekit.*.nupkg
}

suite_python_package() {
  programs cc git
  tools venv
  tools conda
  german_locale
  packaged python
  with_pocl bindings/python/test.sh "$dist"/*.whl
  bindings/python/test-source.sh "$libraries"/linux-*
}

suite_web() {
  programs cc node npm "${ZEKIT_CHROMIUM:-chromium}"
  packaged web
  bindings/web/test.sh "$dist"/zekit-*.tgz "$libraries"/linux-*
}

suite_mpi() {
  programs cc mpicc.mpich mpicxx.mpich mpirun.mpich
  tools venv
  tools mpi
  installed
  packaged python
  tests/mpi/test.sh "$prefix" "$dist"/*.whl
}

suite_docs() {
  local group
  programs c++ pkg-config node npm python3
  python3 benches/chart.py | diff docs/performance.svg -
  for group in clang cmake conda docs dotnet java; do tools "$group"; done
  installed
  packaged dotnet java python web
  with_pocl tests/docs/test.sh "$prefix" "$libraries" "$dist"
}

suite_one_release() {
  installed
  packaged
  echo "Compiled for release a second time:"
  # Only the command needs the oracles, so they come after the library.
  find "$CARGO_TARGET_DIR/release/deps" -name 'libzekit*.rlib' ! -name '*oracles*' \
    -newer "$scratch/released" | diff /dev/null -
}

# shellcheck source=scripts/test/run.sh
source scripts/test/run.sh
