#!/usr/bin/env bash
# Installs a wheel outside the checkout, and runs its quick start, its tests and the type checker
# with no Rust on the path. Needs the `venv` group of scripts/tools.sh, cc, and a LOCPATH with
# de_DE.UTF-8.
#
#   bindings/python/test.sh WHEEL
set -euo pipefail
(($# == 1)) || { echo "usage: $0 WHEEL" >&2 && exit 2; }
wheel=$(realpath "$1")
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
tools=${ZEKIT_TOOLS:-$HOME/.cache/zekit/tools}/venv/bin
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

python3 -m venv venv
venv/bin/pip install --quiet --disable-pip-version-check --no-compile "$wheel" \
  numpy==2.3.5 scipy==1.17.1 pytest==9.2.0 hatchling==1.33.0
package=$(echo "$scratch"/venv/lib/*/site-packages/zekit)
for notice in LICENSE THIRD-PARTY-NOTICES; do
  test -s "$package"-*.dist-info/extra_metadata/$notice
done

cc -I"$root/include" "$root/tests/bindings/reference.c" -L"$package" -lzekit \
  -Wl,-rpath,"$package" -o reference
# PoCL calls the linker, which is all that the path has besides the package.
mkdir path && ln -s "$(command -v ld)" path
cp -r "$here"/{quick_start.py,tests,pyproject.toml} .
(
  export PATH=$scratch/venv/bin:$scratch/path ZEKIT_DEVICE=${ZEKIT_DEVICE:-cpu}
  python quick_start.py
  ZEKIT_REFERENCE=$scratch/reference pytest -q -rs tests
)

cd "$root"
"$tools/ruff" check "$here"
"$tools/ruff" format --check "$here"
"$tools/mypy" --python-executable "$scratch/venv/bin/python" "$here"/{src/zekit,*.py,benchmark}
