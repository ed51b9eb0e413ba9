#!/usr/bin/env bash
# Every test that needs the stand-in Level Zero driver. See docs/stand-in.md.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
export ZEKIT_TEST_MODULES=$scratch
trap 'wait; rm -rf "$scratch"' EXIT
scripts/compile-modules.sh "$ZEKIT_TEST_MODULES"

run() {
  scripts/with-stand-in.sh "$1" cargo test --locked --workspace "${@:2}"
}

conform() {
  ZEKIT_EXPECT_BACKEND=level-zero ZEKIT_ONLY_BACKEND=level-zero run "$1" --test conformance -- "${@:2}"
}

skipped=()
if ! unshare -rm true; then
  echo "Not run, since it needs user namespaces: the test of a GPU that may not be opened" >&2
  skipped=(--skip a_gpu_that_may_not_be_opened)
fi
# The data suite has these, and says when it cannot run.
skipped+=(--skip nist_)
# This builds the command too. `cargo build` would give the dependencies other features, and so
# compile everything again.
zekit=${CARGO_TARGET_DIR:-target}/debug/zekit
run pvc --test level_zero_stand_in --test level_zero --test conformance --test command --no-run

# The targets with the most and with the least: tgllp has no f64, and half the local memory.
# PoCL builds one kernel at a time in a process, so pvc runs beside the rest.
conform pvc >"$scratch/pvc" 2>&1 &
run pvc --test level_zero_stand_in --test level_zero -- --ignored "${skipped[@]}"
conform tgllp
conform old-driver runtime::
scripts/test-selftest.sh "$zekit"
status=0
wait $! || status=$?
cat "$scratch/pvc"
((status == 0))

# The command, too, must leave nothing behind.
scripts/with-stand-in.sh pvc "$zekit" \
  minimize 'sum(x^2)' --var 'x[3]=-5:5' --set generations=5 --device level-zero
