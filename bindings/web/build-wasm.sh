#!/usr/bin/env bash
# Builds the library for wasm32, as bindings/web/dist/zekit.wasm. It uses the Rust of
# `scripts/tools.sh rust` if the usual one lacks that target.
set -euo pipefail
cd "$(dirname "$0")/../.."
target=wasm32-unknown-unknown
if [[ ! -d $(rustc --print target-libdir --target $target) ]]; then
  scripts/tools.sh rust || { echo "Run \`rustup target add $target\`." >&2 && exit 1; }
  PATH=${ZEKIT_TOOLS:-$HOME/.cache/zekit/tools}/rust/bin:$PATH
fi

RUSTFLAGS="-C target-feature=+simd128" cargo rustc --locked --package zekit-c --profile web \
  --target $target --crate-type staticlib

# rustc's own link would export the whole C API, and so keep what no page can call. The stack is as
# large as a native thread's, which the limits on formulas allow for.
mkdir -p bindings/web/dist
"$(rustc --print target-libdir)/../bin/rust-lld" -flavor wasm --no-entry --strip-all -O2 \
  --compress-relocations --stack-first -z stack-size=2097152 \
  @bindings/web/exports.txt --export={allocate,deallocate,one_slice} \
  "${CARGO_TARGET_DIR:-target}/$target/web/libzekit.a" -o bindings/web/dist/zekit.wasm
