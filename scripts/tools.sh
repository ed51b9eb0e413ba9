#!/usr/bin/env bash
# Installs test and packaging tools under ${ZEKIT_TOOLS:-$HOME/.cache/zekit/tools}, a folder for each
# group. A group that is up to date is left alone. Fails if any group could not be installed.
#
#   scripts/tools.sh [conda] [clang] [lint] [rust] [cargo-c] [cmake] [docs] [dotnet] [java] [java-17] [java-libs] [mpi] [venv] [intel]      default: all of them
# shellcheck disable=SC2329 # Installers are called by name.
set -uo pipefail
cd "$(dirname "$0")/.." || exit
tools=${ZEKIT_TOOLS:-$HOME/.cache/zekit/tools}
oldest_rust=$(sed -n 's/^rust-version = "\(.*\)"/\1.0/p' Cargo.toml)

need() {
  command -v "$1" >/dev/null || { echo "$1 is not installed" >&2 && false; }
}

from_conda() {
  local prefix=$1 verb=create
  shift
  [[ ! -d $prefix/conda-meta ]] || verb=install
  need micromamba && micromamba "$verb" -q -y -p "$prefix" -c conda-forge "$@"
}

from_conda_or_source() {
  if command -v micromamba >/dev/null; then
    from_conda "$1" "$2"
  else
    cargo install --locked --root "$1" "${2/=/@}"
  fi
}

from_pypi() {
  local prefix=$1
  shift
  need python3 && python3 -m venv "$prefix" &&
    "$prefix/bin/pip" install -q --disable-pip-version-check "$@"
}

from_debian_unstable() {
  need apt-get && scripts/intel-gpu-tools install "$1"
}

# Unpacks the packages without their dependencies, and needs no root.
from_debian() (
  local prefix=$1 package
  shift
  need apt-get && mkdir -p "$prefix" && cd "$prefix" && apt-get -qq download "$@" || exit
  for package in *.deb; do dpkg-deb -x "$package" . && rm "$package" || exit; done
)

# provide GROUP INSTALLER PACKAGE…
provide() {
  local prefix=$tools/$1 installer=$2
  shift 2
  [[ -f $prefix/.installed && $(<"$prefix/.installed") == "$*" ]] && return
  echo "Installing $prefix"
  "$installer" "$prefix" "$@" && echo "$*" >"$prefix/.installed"
}

(($#)) || set -- conda clang lint rust cargo-c cmake docs dotnet java java-17 java-libs mpi venv intel
mkdir -p "$tools" || exit
status=0
for group; do
  case $group in
  conda) provide conda from_conda spirv-tools level-zero=1.33.1 pocl-cpu=7.1 ;;
  clang) provide clang from_conda clang-19=19.1.7 llvm-spirv-19 ;;
  lint) provide lint from_conda shellcheck=0.11 clang-format=21 actionlint=1.7 ;;
  rust) provide rust from_conda {rust,rust-std-{wasm32-unknown-unknown,aarch64-{unknown-linux-gnu,apple-darwin},x86_64-pc-windows-msvc}}="$oldest_rust" ;;
  cargo-c) provide cargo-c from_conda_or_source cargo-c=0.10.19 ;;
  dotnet) provide dotnet from_conda dotnet-sdk=8 ;;
  java) provide java from_conda openjdk=25 google-java-format=1.34.1 ;;
  java-17) provide java-17 from_conda openjdk=17 ;;
  java-libs) provide java-libs from_debian junit5 lib{apiguardian,opentest4j,opentest4j-reporting,picocli,jna}-java libjna-jni ;;
  cmake) provide cmake from_conda cmake=4 ;;
  venv) provide venv from_pypi nvidia-cuda-nvcc-cu12==12.9.86 ruff==0.17.8 mypy==2.5.0 mpmath==1.4.1 numpy==2.3.5 ;;
  docs) provide docs from_pypi numpy==2.3.5 scipy==1.17.1 safetensors==0.8.0 ;;
  mpi) provide mpi from_pypi numpy==2.3.5 mpi4py==4.1.2 ;;
  intel) provide intel from_debian_unstable ;;
  *) echo "there is no such group" >&2 && false ;;
  esac || { echo "Could not install $group" >&2 && status=1; }
done
exit "$status"
