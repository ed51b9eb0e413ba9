#!/usr/bin/env bash
# Builds the package into dist/, and the playground, the tests and their tools into build/.
set -euo pipefail
cd "$(dirname "$0")"
[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --ignore-scripts --no-audit --no-fund
rm -rf dist build
./build-wasm.sh
for project in . playground tsconfig.node.json; do node_modules/.bin/tsc --project $project; done

mkdir build/playground/zekit
cp playground/*.html playground/*.css build/playground
cp test/*.html build/test
cp -R dist/. build/playground/zekit
find build/playground -name '*.d.ts' -delete
