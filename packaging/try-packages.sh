#!/usr/bin/env bash
# Installs the wheel, the NuGet package and the jar of DIST on this platform, and runs their quick
# starts. BITS is what tests/bindings/reference.c prints. Needs python, .NET 8 and Java 22 or later.
#
#   packaging/try-packages.sh DIST BITS
set -euo pipefail
dist=$(cd "${1:?usage: $0 DIST BITS}" && pwd) spikes=$(sed -n 's/^spikes //p' "$2")
# shellcheck source=bindings/dotnet/common.sh
source "$(dirname "$0")/../bindings/dotnet/common.sh"
cd "$scratch"

# Each quick start ends with its network's count of spikes.
try() {
  "$@" | tr -d '\r' | tee output
  [[ $(tail -n 1 output) == *" $spikes" ]] || { echo "Expected $spikes spikes" >&2 && false; }
}

python -m pip install --quiet --target site numpy
python -m pip install --quiet --target site --no-deps --no-index --find-links "$dist" zekit
PYTHONPATH=site try python "$here/../python/quick_start.py"

try java --enable-native-access=ALL-UNNAMED -cp "$dist"/zekit-*[0-9].jar "$here/../java/examples/QuickStart.java"

# A later SDK would download the parts of .NET 8, and the only source here is the package.
echo '{"sdk": {"version": "8.0.100", "rollForward": "latestFeature"}}' >global.json
install_package "$dist"/Zekit.*.nupkg QuickStart
try dotnet out/QuickStart/QuickStart.dll
