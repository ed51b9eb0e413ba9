#!/usr/bin/env bash
# Installs the packed tarball outside the checkout, and tests it in Node and in Chromium. package.sh
# must have run. ZEKIT_CHROMIUM names the browser, and ZEKIT_SCREENSHOTS a folder for pictures.
#
#   bindings/web/test.sh TARBALL NATIVE_LIBRARY_FOLDER
set -euo pipefail
(($# == 2)) || { echo "usage: $0 TARBALL NATIVE_LIBRARY_FOLDER" >&2 && exit 2; }
tarball=$(realpath "$1") library=$(realpath "$2")
cd "$(dirname "$0")"
web=$PWD
export ZEKIT_CHECKOUT=$web/../.. ZEKIT_CHROMIUM=${ZEKIT_CHROMIUM:-$(command -v chromium)}
node_modules/.bin/biome ci --error-on-warnings

project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cd "$project"
echo '{ "type": "module" }' >package.json
npm install --offline --silent --no-audit --no-fund "$tarball"
ln -s "$web/node_modules/playwright-core" node_modules
cp -R "$web"/build/. .

echo "The quick start type-checks against the installed package:"
cp "$web/examples/quick-start.ts" user.ts
"$web/node_modules/.bin/tsc" --noEmit --strict --module nodenext --target es2022 user.ts

cc -I"$ZEKIT_CHECKOUT/include" "$ZEKIT_CHECKOUT/tests/bindings/reference.c" \
  -L"$library" -lzekit -Wl,-rpath,"$library" -o reference
./reference >reference.txt
node --test --test-reporter=spec --test-concurrency=1 test/*.test.js
