# shellcheck shell=bash disable=SC2034 # The scripts that source this use its variables.
# What the packaging scripts share. They take paths from the repository's root, and also run on
# macOS's bash 3 and in Git Bash.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

profile=${PROFILE:-release}
built=${CARGO_TARGET_DIR:-target}/${profile/#dev/debug}
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)

case $(uname -s) in
Darwin) system=osx library=libzekit.dylib command=zekit ;;
MINGW* | MSYS*) system=win library=zekit.dll command=zekit.exe ;;
*) system=$(uname -s | tr '[:upper:]' '[:lower:]') library=libzekit.so command=zekit ;;
esac
platform=$system-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')

# build --lib|--bins [OPTION…]
# Naming both packages gives the dependencies the same features, so they compile only once. The
# command's default feature is the WebGPU back end, which WEBGPU=no leaves out.
build() {
  [[ ${WEBGPU:-yes} != no ]] || set -- "$@" --no-default-features
  cargo build --locked --profile "$profile" --package zekit-c --package zekit-cli "$@"
}
