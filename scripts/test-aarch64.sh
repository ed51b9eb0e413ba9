#!/usr/bin/env bash
# Builds for Linux on AArch64, and runs the CPU's conformance tests and the C tests under qemu.
# BITS is what tests/bindings/reference.c prints on this machine. Needs a Rust with that target.
#
#   scripts/test-aarch64.sh BITS
set -euo pipefail
bits=$(realpath "${1:?usage: $0 BITS}")
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

target=aarch64-unknown-linux-gnu
built=${CARGO_TARGET_DIR:-$PWD/target}/$target/debug
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc CARGO_PROFILE_DEV_OPT_LEVEL=1
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu

conformance=$(
  cargo build --locked --target $target --package zekit --package zekit-c --lib --test conformance \
    --message-format json-render-diagnostics | sed -n 's/.*"executable":"\([^"]*\)".*/\1/p'
)
mapfile -t slow < <(sed '/^#/d; s/^/--skip=/' tests/conformance/slow-under-qemu.txt)
timeout 1200 qemu-aarch64 "$conformance" --exact "${slow[@]}"

run_c() {
  echo "$1" >&2
  aarch64-linux-gnu-gcc -std=c11 -Wall -Wextra -Werror -Iinclude "$1" -L"$built" -lzekit \
    -Wl,-rpath,"$built" -pthread -lm -o "$scratch/program"
  timeout 300 qemu-aarch64 "$scratch/program"
}

run_c tests/bindings/reference.c | diff -u "$bits" -
for source in tests/c/*.c; do
  # qemu itself aborts when the child of a fork starts a thread.
  if grep -q 'fork()\|setlocale' "$source"; then echo "$source is not run"; else run_c "$source"; fi
done
