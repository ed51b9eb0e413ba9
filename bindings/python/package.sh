#!/usr/bin/env bash
# Builds a wheel for each platform's folder in LIBRARIES, such as linux-x64.
#
#   bindings/python/package.sh LIBRARIES OUT
set -euo pipefail
(($# == 2)) || { echo "usage: $0 LIBRARIES OUT" >&2 && exit 2; }
libraries=$(cd "$1" && pwd)

for folder in "$libraries"/*-*/; do
  [[ -d $folder ]] || { echo "$1 has no platform's folder" >&2 && exit 1; }
  ZEKIT_PLATFORM_FOLDER=${folder%/} python3 -m pip wheel --quiet --disable-pip-version-check \
    --no-deps --wheel-dir "$2" "$(dirname "$0")/."
done
