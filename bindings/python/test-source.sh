#!/usr/bin/env bash
# Checks `pip install` from source. A clone would compile everything again, so the URL is tried
# with a platform's folder that is already built, and the compiling in this checkout.
#
#   bindings/python/test-source.sh PLATFORM-FOLDER
set -euo pipefail
folder=$(realpath "$1")
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

install_and_run() {
  python3 -m pip install --quiet --disable-pip-version-check --no-deps --target "$scratch/$1" "$2"
  "$scratch/$1/bin/zekit" --version
  cmp "$scratch/$1"/zekit/libzekit.* "$folder"/libzekit.*
}

ZEKIT_PLATFORM_FOLDER=$folder install_and_run url "git+file://${PWD// /%20}#subdirectory=bindings/python"
install_and_run checkout ./bindings/python
