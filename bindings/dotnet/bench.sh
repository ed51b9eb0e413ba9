#!/usr/bin/env bash
# Times the package against C, on small and large inputs, and prints a JSON line for each.
#
#   bindings/dotnet/bench.sh PACKAGE
set -euo pipefail
(($# == 1)) || { echo "usage: $0 PACKAGE" >&2 && exit 2; }
# shellcheck source=bindings/dotnet/common.sh
. "$(dirname "$0")/common.sh"

install_package "$1" Benchmark >&2
benchmark 101
