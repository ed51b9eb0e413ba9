# Runs the suites that the arguments name, in two lanes, and prints their table.
# shellcheck shell=bash disable=SC2154 # scripts/test.sh has the variables.

# Leaves the suite's row of the table in a folder of its own.
run_suite() {
  local own=$scratch/suites/$1 start=$SECONDS status verdict=passed reason=
  mkdir -p "$own"
  # Not part of a condition, where bash would ignore `set -e`.
  (
    set -e
    "suite_${1//-/_}"
  )
  status=$?
  if ((status)); then
    verdict=FAILED
  elif [[ -e $own/skipped ]]; then
    verdict="not run" reason=$(<"$own/skipped")
  fi
  printf '%-14s %-8s %4d s  %s\n' "$1" "$verdict" $((SECONDS - start)) "$reason" >"$own/row"
}

# Holds each suite's output back until it ends, so that the lanes' lines do not mix.
run_lane() {
  local name
  for name; do
    echo "--- $name has started"
    { echo "=== $name"; run_suite "$name"; } >"$scratch/output-$name" 2>&1 </dev/null
    flock "$scratch/printing" cat "$scratch/output-$name"
  done
}

every=("${dev_lane[@]}" "${release_lane[@]}")
case ${1:-} in
'') mapfile -t every < <(printf '%s\n' "${every[@]}" | grep -vx intel) && set -- "${every[@]}" ;;
all) set -- "${every[@]}" ;;
esac
dev=() release=()
for name; do
  declare -F "suite_${name//-/_}" >/dev/null ||
    { echo "There is no suite \`$name\`. Choose from: ${every[*]}" >&2 && exit 2; }
  if [[ " ${dev_lane[*]} " == *" $name "* ]]; then dev+=("$name"); else release+=("$name"); fi
done

if ((${#dev[@]} && ${#release[@]})); then
  # A pipeline, since in the background a suite would ignore Ctrl-C, and so would what it tests.
  { run_lane "${dev[@]}" >&3 | run_lane "${release[@]}"; } 3>&1
else
  for name; do
    echo "=== $name"
    run_suite "$name"
  done
fi

echo
for name; do cat "$scratch/suites/$name/row"; done | awk -v suites=$# '
  { print; count[$2]++ }
  END {
    failed = suites - count["passed"] - count["not"]
    printf "%d passed, %d failed, %d skipped\n", count["passed"], failed, count["not"]
    exit failed != 0
  }'
