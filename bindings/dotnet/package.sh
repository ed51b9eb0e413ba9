#!/usr/bin/env bash
# Builds Zekit.VERSION.nupkg in OUT. LIBRARIES has a folder for each platform, named by its runtime
# identifier, with the library and the licence notices.
#
#   bindings/dotnet/package.sh LIBRARIES OUT
set -euo pipefail
(($# == 2)) || { echo "usage: $0 LIBRARIES OUT" >&2 && exit 2; }
mkdir -p "$2"
libraries=$(cd "$1" && pwd) out=$(cd "$2" && pwd)
cd "$(dirname "$0")"
# shellcheck source=bindings/dotnet/common.sh
. ./common.sh
version=$(awk '/^#define ZEKIT_(MAJOR|MINOR|PATCH) / { print $3 }' ../../include/zekit.h | paste -sd. -)

# The package depends on no other, so the only source is an empty one.
dotnet pack Zekit --configuration Release --disable-build-servers --verbosity quiet \
  --source "$scratch" --artifacts-path "$scratch/artifacts" --output "$out" \
  -property:Version="$version" -property:Libraries="$libraries"
echo "$out/Zekit.$version.nupkg"
