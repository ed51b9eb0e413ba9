#!/usr/bin/env bash
# Runs Intel's own compiler and driver on zekit, without a GPU. See docs/level-zero.md.
#
#   scripts/check-intel.sh [TARGET…]      default: all 11
set -euo pipefail
cd "$(dirname "$0")/.."
export prefix=${ZEKIT_TOOLS:-$HOME/.cache/zekit/tools}/intel
[[ -f $prefix/MANIFEST ]] || { echo "$prefix is empty: run scripts/tools.sh intel" >&2 && exit 2; }
(($#)) || set -- tgllp dg1 acm-g10 acm-g11 acm-g12 pvc mtl arl-h bmg-g21 lnl-m ptl-h
targets=("$@")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

precision() {
  case $1 in tgllp | dg1 | acm-*) echo f32 ;; *) echo f64 ;; esac
}

# Whether TARGET can run MODULE. The words are "OpCapability Float64", which comes early.
can_run() {
  [[ $(precision "$1") == f64 || $(od -An -tx4 -N128 -w128 "$2") != *'00020011 0000000a'* ]]
}

# Runs CHECK TARGET MODULE, on every core, for each target and each of the modules that it can run.
for_each() {
  local check=$1 module target
  shift
  for module; do
    for target in "${targets[@]}"; do
      if can_run "$target" "$module"; then printf '%s\0' "$target" "$module"; fi
    done
  done | xargs -0 -n 2 -P "$(nproc)" bash -euc "$check \"\$@\"" "$check"
}

# Leaves the table's cell beside the module. As the back end does, it answers a spill with more registers.
# shellcheck disable=SC2329
measure() {
  local option stats count width spill name=${2##*/} wide=
  # The catalog is built as a user's module is: see LARGE_BUFFERS in src/backend/level_zero/module.rs.
  [[ ! -e spirv/${name%-f32.spv}.spv ]] || wide=-ze-opt-greater-than-4GB-buffer-required
  for option in '' -ze-opt-large-register-file; do
    stats=$(scripts/intel-gpu-tools stats "$prefix" "$1" "$2" "$wide $option") ||
      { echo "FAILED: ${2##*/} does not build for $1" >&2 && exit 1; }
    read -r count width spill <<<"$stats"
    echo "$count/$width${option:+L}" >"$2.$1"
    ((spill)) || return 0
  done
  # Known limits, which docs/level-zero.md states. More than this is a new fault.
  case $1:$name in
  pvc:fit_*-peak-f64.spv | *:snn_neurons-conductances-*) ((spill > 1024)) || return 0 ;;
  esac
  echo "FAILED: ${2##*/} spills $spill bytes on $1" >&2 && exit 1
}

# shellcheck disable=SC2329
tell_apart() {
  local first second
  first=$(scripts/intel-gpu-tools disassemble "$prefix" "$1" "$2")
  second=$(scripts/intel-gpu-tools disassemble "$prefix" "$1" "${2%.a.spv}.b.spv")
  [[ $first != "$second" ]] ||
    { echo "FAILED: on $1, Intel's compiler rewrote $(basename "$2" .a.spv)" >&2 && exit 1; }
}

# Runs the back end on the driver under the validation layer, with both of its ways to order work.
# Every function that zekit declares must be seen to be accepted.
# shellcheck disable=SC2329
simulate() {
  local folder=${2%/*}/$1 baseline offline=(unshare --map-root-user --net)
  # The simulated driver needs no network, so it gets none where the system allows that.
  "${offline[@]}" true 2>/dev/null || offline=()
  mkdir -p "$folder/cache" && cp "${2%/*}"/*.spv "$folder"
  scripts/intel-gpu-tools compile "$prefix" "$1" "$2" >"$folder/user.bin"
  for baseline in 0 1; do
    ZEKIT_LEVEL_ZERO_BASELINE=$baseline ZEKIT_VALIDATE=1 ZEKIT_LOG=trace ZEKIT_LOG_FILE=$folder/log \
      NEO_CACHE_DIR=$folder/cache "${offline[@]}" timeout 300 scripts/intel-gpu-tools simulate "$prefix" "$1" \
      "$drive" "$1" "$(precision "$1")" "$folder" || { echo "FAILED: on $1" >&2 && exit 1; }
  done
  grep -q 'validation layer is on' "$folder/log" || { echo "FAILED: no validation on $1" >&2 && exit 1; }
  ! comm -23 <(sed -n 's/^    \(ze[A-Za-z]*\)(.*/\1/p' level-zero-sys/src/functions.rs | sort -u) \
    <(sed -En 's/.* (ze[A-Za-z]*): ZE_RESULT_(SUCCESS|NOT_READY)$/\1/p' "$folder/log" | sort -u) |
    sed "s/^/FAILED: on $1, no call was accepted of /" | grep . >&2
}
export -f measure tell_apart simulate precision

print_table() {
  local module target
  printf '%-24s' kernel && printf '%10s' "${targets[@]}" && echo
  for module; do
    printf '%-24s' "$(basename "$module" .spv)"
    for target in "${targets[@]}"; do printf '%10s' "$(cat "$module.$target" 2>/dev/null || echo -)"; done
    echo
  done
}

example() {
  cargo build --quiet --locked --workspace --example "$1" --message-format json-render-diagnostics |
    grep -o "[^\"]*/examples/$1\"" | tr -d '"' | tail -n 1
}

status=0
emit_kernels=$(example emit_kernels)
emit_lookalikes=$(example emit_lookalikes)
drive=$(example drive_level_zero)
export drive

echo "Intel's compiler builds every kernel without spills (instructions/SIMD width; L: large register file)"
"$emit_kernels" "$scratch/kernels" >/dev/null
for_each measure "$scratch"/kernels/*.spv || status=1
print_table "$scratch"/kernels/*.spv

echo "Intel's driver accepts every call"
scripts/compile-modules.sh "$scratch/modules"
for_each simulate "$scratch/modules/user.spv" || status=1

echo "Intel's compiler tells apart kernels whose results differ"
"$emit_lookalikes" "$scratch/lookalikes"
# The rewrites come before anything that depends on the target, so one is enough.
targets=("${targets[-1]}")
for_each tell_apart "$scratch"/lookalikes/*.a.spv || status=1

if ((status)); then echo "check-intel FAILED" >&2; else echo "check-intel passed"; fi
exit "$status"
