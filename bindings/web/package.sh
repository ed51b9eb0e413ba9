#!/usr/bin/env bash
# Packs the npm package, and the playground as a static site. LIBRARIES gives only the notices, whose
# crates include all of the Wasm file's.
#
#   bindings/web/package.sh LIBRARIES OUT
set -euo pipefail
(($# == 2)) || { echo "usage: $0 LIBRARIES OUT" >&2 && exit 2; }
notices=("$(cd "$1" && pwd)"/*/THIRD-PARTY-NOTICES)
out=$(mkdir -p "$2" && cd "$2" && pwd)
cd "$(dirname "$0")"
version=$(sed -n 's/^version = "\(.*\)"/\1/p' ../../Cargo.toml)
./build.sh

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cp -R dist package.json README.md ../../LICENSE "${notices[0]}" "$stage"
(cd "$stage" && npm pkg set version="$version" && npm pkg delete devDependencies private &&
  npm pack --silent --pack-destination "$out")

cp ../../LICENSE "${notices[0]}" build/playground
tar -czf "$out/zekit-playground-$version.tar.gz" -C build playground
