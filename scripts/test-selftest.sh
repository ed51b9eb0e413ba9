#!/usr/bin/env bash
# `zekit selftest` on the stand-in driver: it passes, and it reports each kind of failure and goes on.
# ZEKIT_TEST_MODULES is a folder that compile-modules.sh has filled.
#
#   scripts/test-selftest.sh ZEKIT
set -euo pipefail
zekit=$(realpath "${1:?usage: $0 ZEKIT}")
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# expect STATUS POSE GROUPS PATTERN… requires that status, and a line of the report for each pattern.
expect() {
  local pattern status=0
  scripts/with-stand-in.sh "$2" "$zekit" selftest --device level-zero --only "$3" >"$scratch/report" || status=$?
  for pattern in "${@:4}"; do
    if ((status != $1)) || ! grep -Eq "$pattern" "$scratch/report"; then
      cat "$scratch/report"
      echo "Expected status $1 and /$pattern/, and the status is $status." >&2
      exit 1
    fi
  done
}

expect 0 tgllp runtime,maths,catalog,formulas,primitives,distances,nbody,pareto,optimizers,fits,networks,tours \
  '\(tgllp\)' '^skipped  fits: .*f64: the device has no f64$' '^passed   tours' ' 0 failed'

# The tenth launch is among those on three queues.
ZEKIT_STAND_IN_FAULT=device-lost:AppendLaunchKernel:10 expect 1 tgllp runtime \
  '^FAILED   runtime: work on three queues' '^passed   runtime: a recording' ' 1 failed'

cp "$ZEKIT_TEST_MODULES/override.spv" "$scratch/fitness_eval.spv"
LEVELZERO_SPIRV_DIR=$scratch expect 1 tgllp catalog \
  '^FAILED   catalog: fitness_eval: values\[0\] is 1234.5, not ' ' 1 failed'
