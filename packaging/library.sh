#!/usr/bin/env bash
# Builds the shared library into a folder.
#
#   packaging/library.sh FOLDER
# shellcheck source=packaging/common.sh
source "$(dirname "$0")/common.sh"

build --lib
mkdir -p "$1"
install "$built/$library" "$1"
