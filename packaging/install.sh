#!/usr/bin/env bash
# Builds and installs the libraries, the headers, zekit.pc, the CMake package and spirv/.
#
#   packaging/install.sh PREFIX LIBDIR [DESTDIR]      The first two are absolute.
# shellcheck source=packaging/common.sh
source "$(dirname "$0")/common.sh"
prefix=$1 libdir=$2 stage=${3:-}
include=$stage$prefix/include lib=$stage$libdir

abi=${version%%.*}
[[ $abi != 0 ]] || abi=$(cut -d. -f1,2 <<<"$version")

build --lib --features zekit-c/versioned
umask 022
install -d "$include/zekit" "$lib"/{cmake/zekit,pkgconfig,spirv}
install -m 644 include/zekit{.h,.hpp,_mpi.h} "$include"
install -m 644 include/zekit/*.hpp "$include/zekit"
install -m 644 spirv/*.spv "$lib/spirv"
install -m 644 packaging/cmake/zekit-config{,-version}.cmake "$lib/cmake/zekit"

# install_unix FILE LINK
install_unix() {
  shared=$2 static=libzekit.a
  install "$built/$library" "$lib/$1"
  ln -sf "$1" "$lib/$2"
  ln -sf "$1" "$lib/$library"
  install -m 644 "$built/$static" "$lib"
}

# `needs` is what the static library must be linked with.
import='' static='' needs=''
case $system in
win)
  shared=../bin/$library import=zekit.lib
  install -d "$lib/../bin"
  install "$built/$library" "$lib/$shared"
  install -m 644 "$built/zekit.dll.lib" "$lib/$import"
  ;;
osx)
  install_unix "libzekit.$version.dylib" "libzekit.$abi.dylib"
  needs="-Wl,-framework,IOKit -Wl,-framework,CoreFoundation -lobjc -liconv"
  for framework in Foundation CoreGraphics IOSurface Metal QuartzCore; do
    needs+=" -Wl,-framework,$framework"
  done
  ;;
*)
  install_unix "libzekit.so.$version" "libzekit.so.$abi"
  needs="-lutil -lrt -lpthread -lm -ldl"
  ;;
esac

pc_libdir=$libdir
[[ $libdir != "$prefix"/* ]] || pc_libdir="\${prefix}${libdir#"$prefix"}"
cat >"$lib/pkgconfig/zekit.pc" <<END
prefix=${prefix// /\\ }
libdir=${pc_libdir// /\\ }
includedir=\${prefix}/include

Name: zekit
Description: $(sed -n 's/^description = "\(.*\)"/\1/p' Cargo.toml)
Version: $version
Libs: -L\${libdir} -lzekit
Libs.private: $needs
Cflags: -I\${includedir}
END

cat >"$lib/cmake/zekit/zekit-installed.cmake" <<END
# Written by \`make install\`. Paths are relative to the library's folder, so the prefix can move.
set(_zekit_version "$version")
set(_zekit_abi "$abi")
set(_zekit_shared "$shared")
set(_zekit_import "$import")
set(_zekit_static "$static")
set(_zekit_static_needs $needs)
file(RELATIVE_PATH _zekit_include [==[$libdir]==] [==[$prefix/include]==])
END
