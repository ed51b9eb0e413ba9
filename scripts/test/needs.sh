# What a suite may need: tools, builds, packages and memory.
# shellcheck shell=bash disable=SC2154 # scripts/test.sh has the variables.

# Ends a suite that this machine cannot run.
skip() {
  echo "$1" >"$own/skipped"
  exit
}

# The same, where CI must be able to.
missing() {
  [[ ${CI:-} != true ]] || { echo "$1, and CI=true" >&2 && exit 1; }
  skip "$1"
}

tools() {
  flock "$scratch/tools" scripts/tools.sh "$1" || missing "needs the tools of \`scripts/tools.sh $1\`"
}

# Debian unstable moves, so even CI only reports that these could not be had.
intel_tools() {
  flock "$scratch/tools" scripts/tools.sh intel || skip "needs Intel's tools from Debian unstable"
}

programs() {
  local program
  for program; do
    command -v "$program" >/dev/null || missing "needs $program"
  done
}

# Sets `files` to the project's files that match the patterns.
find_files() {
  programs git
  mapfile -t files < <(git ls-files --cached --others --exclude-standard -- "$@")
  ((${#files[@]}))
}

# Keeps other suites that need much memory waiting until this one ends.
much_memory() {
  exec 9>"$scratch/memory" && flock 9
}

# Compiles the library for release, which nothing may do again: see suite_one_release.
released() {
  [[ ! -e $scratch/released ]] || return 0
  make --no-print-directory library
  touch "$scratch/released"
}

installed() {
  released
  [[ ! -e $prefix/lib/pkgconfig/zekit.pc ]] || return 0
  make --no-print-directory install PREFIX="$prefix"
}

# Has `make dist` put the archive for C, and the package of each language named, in $dist.
packaged() {
  local language
  programs python3
  released
  if [[ -d $dist ]]; then
    for language; do
      [[ -e $scratch/packaged-$language ]] || "bindings/$language/package.sh" "$libraries" "$dist"
    done
  else
    make --no-print-directory dist DIST="$dist" PACKAGES="$*"
  fi
  for language; do touch "$scratch/packaged-$language"; done
}

# Makes de_DE.UTF-8, which has a decimal comma, available.
german_locale() {
  [[ -d $scratch/de_DE.UTF-8 ]] || localedef -i de_DE -f UTF-8 "$scratch/de_DE.UTF-8" ||
    missing "needs localedef and its sources"
  export LOCPATH=$scratch
}

cargo_test() {
  cargo test --locked --workspace --no-fail-fast "$@"
}

# Runs the ignored tests that match, of which there must be some.
ignored_tests() {
  cargo_test --tests -- --ignored "$@" | tee "$own/log"
  grep -q '^test result: ok. [1-9]' "$own/log"
}

# The names of the tests that are ignored for a reason that matches the pattern.
tests_that_need() {
  git grep -h -A3 -E "#\[ignore = \"needs .*$1" -- '*.rs' | sed -n 's/^ *fn \([a-z0-9_]*\)().*/\1/p'
}

run_tests_that_need() {
  local names
  programs git
  mapfile -t names < <(tests_that_need "$1")
  ((${#names[@]}))
  ignored_tests "${names[@]}"
}

zekit_devices() {
  cargo_test --quiet --test command --no-run && "$CARGO_TARGET_DIR/debug/zekit" devices
}
