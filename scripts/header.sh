#!/usr/bin/env bash
# Prints the C header. cargo-c, which has the cbindgen that we pin, writes one only while it builds,
# so it is given an empty crate in which cbindgen sees src/capi and rustc does not.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/tools.sh cargo-c >&2
crate=$(mktemp -d)
trap 'rm -rf "$crate"' EXIT

mkdir "$crate/src"
cp -R src/capi "$crate/src"
cp cbindgen.toml "$crate"
printf '#![allow(unexpected_cfgs)]\n#[cfg(cbindgen)]\nmod capi;\n' >"$crate/src/lib.rs"
cat >"$crate/Cargo.toml" <<END
[package]
name = "zekit"
$(grep -E '^(version|edition) = ' Cargo.toml)

[features]
capi = []
END
cd "$crate"
"${ZEKIT_TOOLS:-$HOME/.cache/zekit/tools}/cargo-c/bin/cargo-cbuild" cbuild --offline \
  --library-type cdylib --target-dir target >&2
cat target/*/debug/zekit.h
