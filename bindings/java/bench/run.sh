#!/usr/bin/env bash
# Times a jar from package.sh against C, and prints a JSON line for each workload, or for those named.
#
#   bindings/java/bench/run.sh JAR [WORKLOAD…]
set -euo pipefail
jar=$(realpath "${1:?usage: $0 JAR [WORKLOAD…]}")
here=$(cd "$(dirname "$0")" && pwd)
"$here/../../../scripts/tools.sh" java >&2
jdk=${ZEKIT_TOOLS:-$HOME/.cache/zekit/tools}/java/bin
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$jdk/jar" --extract --file "$jar" zekit/native
library=$scratch/zekit/native/linux-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')/libzekit.so
cc -O2 -Wall -Wextra -shared -fPIC -I"$here/../../../include" "$here/baseline.c" "$library" -o baseline.so
"$jdk/javac" -cp "$jar" -d . "$here/Bench.java"
"$jdk/java" --enable-native-access=ALL-UNNAMED "-Dzekit.library=$library" -cp "$jar:." Bench "${@:2}"
