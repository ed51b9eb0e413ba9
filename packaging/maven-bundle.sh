#!/usr/bin/env bash
# Signs the pom and the jars in DIST with gpg's default key, and zips them as Maven Central takes them.
#
#   packaging/maven-bundle.sh DIST BUNDLE.zip
# shellcheck source=packaging/common.sh
source "$(dirname "$0")/common.sh"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

group=$(sed -n 's|^  <groupId>\(.*\)</groupId>|\1|p' "$1/zekit-$version.pom")
folder=$scratch/${group//.//}/zekit/$version
mkdir -p "$folder"
cp "$1/zekit-$version"{.pom,.jar,-sources.jar,-javadoc.jar} "$folder"
for file in "$folder"/*; do
  gpg --batch --armor --detach-sign "$file"
  for sum in md5 sha1; do "${sum}sum" <"$file" | cut -d' ' -f1 >"$file.$sum"; done
done
python3 -m zipfile --create "$2" "$scratch"/*
