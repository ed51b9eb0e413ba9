#!/usr/bin/env bash
# Runs the code blocks of the README and the docs as a user would, who has installed PREFIX and the
# packages in DIST. See docs/testing.md.
#
#   tests/docs/test.sh PREFIX LIBRARIES DIST [PAGE…]
# shellcheck disable=SC2329 # The blocks call these functions.
set -euo pipefail
cd "$(dirname "$0")/../.."
prefix=$1 libraries=$2
export DIST=$3 CHECKOUT=$PWD ZEKIT_TOOLS=${ZEKIT_TOOLS:-$HOME/.cache/zekit/tools}
shift 3
(($#)) || set -- README.md docs/*.md bindings/*/README.md
# This also makes the scratch folder.
# shellcheck source=bindings/dotnet/common.sh
source bindings/dotnet/common.sh

# A block works in a folder of its page's own, but builds in the checkout, where all is built already.
make() { command make --no-print-directory -C "$CHECKOUT" "$@"; }
cargo() { (cd "$CHECKOUT" && command cargo "$@"); }
export -f make cargo
RLIB=$(find "${CARGO_TARGET_DIR:-$PWD/target}/release/deps" -name 'libzekit-*.rlib' -exec ls -t {} + | sed -n 1p)
export RLIB

mkdir "$scratch/bin"
ln -s "$libraries"/*/zekit "$scratch/bin"
ln -s "$ZEKIT_TOOLS"/clang/bin/{clang,llvm-spirv}-19 "$scratch/bin"
export PATH=$scratch/bin:$ZEKIT_TOOLS/docs/bin:$ZEKIT_TOOLS/cmake/bin:$ZEKIT_TOOLS/java/lib/jvm/bin:$PATH
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig CMAKE_PREFIX_PATH=$prefix
export LD_LIBRARY_PATH=$prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

export PRELUDE=$scratch
printf '#include <%s>\n' algorithm cassert iostream zekit.hpp >"$PRELUDE/prelude.hpp"
c++ -std=c++20 -I"$prefix/include" "$PRELUDE/prelude.hpp"

# Blocks install into the home folder.
export CARGO_HOME=${CARGO_HOME:-$HOME/.cargo} RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
export HOME=$scratch

python -m pip install --quiet --disable-pip-version-check --no-index --no-deps --target "$scratch/site" "$DIST"/*.whl
CLASSPATH=$(echo "$DIST"/zekit-*[0-9].jar):.
export CLASSPATH PYTHONPATH=$scratch/site

npm install --offline --silent --no-audit --no-fund --prefix "$scratch/js" "$DIST"/zekit-*.tgz
export NODE_MODULES=$scratch/js/node_modules

mkdir -p "$HOME/.nuget/NuGet"
cat >"$HOME/.nuget/NuGet/NuGet.Config" <<END
<configuration><packageSources><clear/><add key="dist" value="$DIST"/></packageSources></configuration>
END
export NUGET_PACKAGES=$HOME/.nuget/packages DOTNET_PROJECT=$scratch/Block
dotnet new console --output "$DOTNET_PROJECT" --no-restore --no-update-check >/dev/null
dotnet add "$DOTNET_PROJECT" package Zekit >/dev/null

# The runner must notice a call that fails unchecked, and a block that it cannot run.
fence='```'
printf '%s\n' "${fence}c" 'zekit_optimizer_run(NULL);' "$fence" "${fence}cobol" "$fence" >"$scratch/bad.md"
[[ $(python tests/docs/run.py "$scratch/bad.md" | tail -n 1) == "Blocks: 2 failed" ]]

python tests/docs/links.py
python tests/docs/run.py "$@"
