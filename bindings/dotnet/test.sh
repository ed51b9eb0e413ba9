#!/usr/bin/env bash
# Installs the package outside the checkout, with no Rust on the path, and runs the examples, the
# tests and one round of the benchmark. Each build runs .NET's analysers and checks the format.
#
#   bindings/dotnet/test.sh PACKAGE
set -euo pipefail
(($# == 1)) || { echo "usage: $0 PACKAGE" >&2 && exit 2; }
PATH=/usr/bin:/bin:$(dirname "$(command -v dotnet || echo /usr/bin/dotnet)")
# shellcheck source=bindings/dotnet/common.sh
. "$(dirname "$0")/common.sh"

install_package "$1" QuickStart Spreadsheet Tests Benchmark
cd "$scratch"
awk '/^## Four jobs/ { near = 1 } /^```/ { if (inside) exit; inside = near; next } inside' "$here/../../docs/dotnet.md" |
  diff -u - QuickStart/Program.cs
LC_ALL=C dotnet out/QuickStart/QuickStart.dll | tee quick-start.txt
LC_ALL=C dotnet out/Spreadsheet/Spreadsheet.dll Spreadsheet/synthetic-cooling.csv de-DE | tee spreadsheet.txt
tr , . <Spreadsheet/synthetic-cooling.csv >points.csv
(! LC_ALL=C dotnet out/Spreadsheet/Spreadsheet.dll points.csv de-DE 2>&1) | grep -F "'88.4'"
compile "$here/../../tests/bindings/reference.c" -o reference
./reference >reference.txt
ZEKIT_QUICK_START=quick-start.txt ZEKIT_SPREADSHEET=spreadsheet.txt ZEKIT_REFERENCE=reference.txt \
  timeout 300 dotnet out/Tests/Tests.dll
benchmark 1 | grep -c '"ratio"'
