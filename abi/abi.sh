#!/usr/bin/env bash
# Compares the C ABI with abi/baseline.xml, or records it there. Additions pass.
#
# Rust's debug information does not describe C's types, so the subject is a library of empty
# functions that is compiled from the header. The `symbols` suite ties the real one to that header.
#
#   abi/abi.sh check | record
set -euo pipefail
cd "$(dirname "$0")/.."
baseline=$PWD/abi/baseline.xml header=$PWD/include/zekit.h
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# describe [SED-SCRIPT] writes now.xml, after any edit of the header.
describe() {
  sed "${1:-}" "$header" >zekit.h
  gcc -std=c2x -fsyntax-only -aux-info prototypes -x c zekit.h
  {
    echo '#include "zekit.h"'
    # No function names an enumeration, whose numbers are part of the ABI.
    sed -n 's/^enum \(zekit_[a-z_]*\)$/enum \1 \1_values;/p' zekit.h
    sed -n 's|^/\* zekit\.h.*\*/ extern \(.*\);$|\1 {}|p' prototypes
  } >zekit.c
  gcc -std=c2x -w -g -shared -fPIC zekit.c -o libzekit.so
  abidw --no-corpus-path --no-comp-dir-path --no-show-locs --no-architecture --no-elf-needed \
    --type-id-style hash libzekit.so >now.xml
}

compare() {
  abidiff --no-added-syms "$baseline" now.xml
}

case ${1:-} in
record) describe && cp now.xml "$baseline" ;;
check)
  describe
  compare || { echo "The ABI has changed: see docs/releasing.md." >&2 && exit 1; }
  # The check must notice a changed parameter, a changed number and a removal.
  for edit in 's/(size_t threads, /(uint32_t threads, /' 's/ZEKIT_BUSY = 9/ZEKIT_BUSY = 99/' \
    '/^int32_t zekit_gpu_available/d'; do
    describe "$edit"
    if compare >/dev/null; then echo "abidiff missed the edit $edit" >&2 && exit 1; fi
  done
  echo "All $(grep -c '<function-decl' "$baseline") functions of the baseline are unchanged."
  ;;
*) echo "usage: abi/abi.sh check | record" >&2 && exit 2 ;;
esac
