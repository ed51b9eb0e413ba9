#!/usr/bin/env bash
# Packs this platform's archive for C and C++: what `make install` gives, with the command and the
# notices that packaging/platform.sh put in LIBRARIES.
#
#   packaging/archive.sh LIBRARIES OUT
# shellcheck source=packaging/common.sh
source "$(dirname "$0")/common.sh"
name=zekit-$version-$platform
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
root=$scratch/$name

packaging/install.sh "/$name" "/$name/lib" "$scratch"
# shellcheck disable=SC2016 # pkg-config expands this, to wherever the archive was unpacked.
sed -i.old 's|^prefix=.*|prefix=${pcfiledir}/../..|' "$root/lib/pkgconfig/zekit.pc"
rm "$root/lib/pkgconfig/zekit.pc.old"
install -d "$root/bin" "$2"
install "$1/$platform/$command" "$root/bin"
cp "$1/$platform"/{LICENSE,THIRD-PARTY-NOTICES} "$root"
cp packaging/cmake/archive.cmake "$root/CMakeLists.txt"
tar -C "$scratch" -czf - "$name" >"$2/$name.tar.gz"
