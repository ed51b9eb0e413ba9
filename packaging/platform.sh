#!/usr/bin/env bash
# Builds what every package carries into FOLDER/linux-x64, or whichever this platform is.
#
#   packaging/platform.sh FOLDER
# shellcheck source=packaging/common.sh
source "$(dirname "$0")/common.sh"
folder=$1/$platform

packaging/library.sh "$folder"
build --bins
install "$built/$command" "$folder"
cp LICENSE "$folder"
python3 packaging/notices.py "$folder/THIRD-PARTY-NOTICES"
