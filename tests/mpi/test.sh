#!/usr/bin/env bash
# Runs the islands on Debian's MPICH, on this machine alone, kills them and resumes. Needs the `mpi`
# group of scripts/tools.sh.
#
#   tests/mpi/test.sh PREFIX WHEEL
set -euo pipefail
prefix=$(realpath "$1") wheel=$(realpath "$2")
root=$(cd "$(dirname "$0")/../.." && pwd)
tools=${ZEKIT_TOOLS:-$HOME/.cache/zekit/tools}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

export UCX_TLS=self,sm ZEKIT_DEVICE=${ZEKIT_DEVICE:-cpu} PYTHONPATH=$scratch/site MPI4PY_MPIABI=mpich
# mpi4py's wheel looks for MPICH under its usual name, which Debian changes.
mkdir lib && ln -s "$(realpath "$(cc -print-file-name=libmpich.so)")" lib/libmpi.so.12
export LD_LIBRARY_PATH=$prefix/lib:$scratch/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
ranks() {
  timeout 600 mpirun.mpich -launcher fork -hosts 127.0.0.1 -iface lo -n "$@"
}

strict=(-pedantic -Wall -Wextra -Wconversion -Wshadow -Werror "-I$prefix/include")
link=("-L$prefix/lib" -lzekit)
mpicc.mpich -std=c99 -O2 "${strict[@]}" "$root/examples-mpi/islands.c" "${link[@]}" -o islands
mpicc.mpich -std=c11 -g -fsanitize=address,undefined -fno-sanitize-recover=all "${strict[@]}" \
  "$root/tests/mpi/ring.c" "${link[@]}" -o ring
mpicc.mpich -std=c11 "${strict[@]}" "$root/benches/mpi/islands.c" "${link[@]}" -o bench
mpicxx.mpich -std=c++11 -DMPICH_SKIP_MPICXX "${strict[@]}" -fsyntax-only -x c++ "$prefix/include/zekit_mpi.h"
cc -shared -fPIC "$root/tests/mpi/kill.c" -o kill.so
"$tools/mpi/bin/pip" install --quiet --disable-pip-version-check --no-index --no-deps --target site "$wheel"

for count in 2 3; do
  mkdir "$count"
  # MPICH's own libraries leak.
  (cd "$count" && ASAN_OPTIONS=detect_leaks=0 ranks "$count" ../ring)
done
ranks 2 ./bench 8 2 | python3 -m json.tool --json-lines >/dev/null

in_c=(./islands)
in_python=("$tools/mpi/bin/python" -m mpi4py "$root/examples-mpi/islands.py")
answer=$(ranks 2 "${in_c[@]}" | grep '^value ')
echo "$answer"
[[ $(ranks 1 "${in_c[@]}" | grep '^value ') != "$answer" ]]

# killed SAVE COMMAND…: a rank dies as it saves for that time, which ends the job.
killed() {
  if ranks 2 env LD_PRELOAD="$scratch/kill.so" KILL_AT="$1" "${@:2}" run 0 >log 2>&1; then
    echo "The job outlived its kill." >&2 && false
  fi
  grep -q 'Killed\|signal 9' log || { cat log && false; }
}

# resumes MIGRATION COMMAND…
resumes() {
  ranks 2 "${@:2}" run 0 | diff <(printf '%s\n' "resumed from migration $1" "$answer") -
  rm run-*
}

killed 1 "${in_c[@]}"
resumes 0 "${in_c[@]}"
killed 8 "${in_c[@]}"
killed 5 "${in_python[@]}"
killed 3 "${in_c[@]}"
resumes 13 "${in_python[@]}"
killed 7 "${in_python[@]}"
resumes 6 "${in_c[@]}"

"$tools/venv/bin/mypy" --config-file "$root/mypy.ini" --python-executable "$tools/mpi/bin/python" \
  "$root/examples-mpi/islands.py"
