#!/usr/bin/env bash
# Builds what a Maven repository takes: zekit-VERSION.jar, its pom, and jars of its sources and Javadoc.
# LIBRARIES has a folder for each platform, such as linux-x64, with the library and its notices.
#
#   bindings/java/package.sh LIBRARIES OUT
#
# For publishing, MAVEN_GROUP is the group id, and GitHub's variables give the pom its repository.
set -euo pipefail
if (($# != 2)); then
  echo "usage: $0 LIBRARIES OUT" >&2
  exit 2
fi
here=$(cd "$(dirname "$0")" && pwd)
"$here/../../scripts/tools.sh" java
jdk=${ZEKIT_TOOLS:-$HOME/.cache/zekit/tools}/java/bin
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
classes=$scratch/classes

version=$(sed -n 's/^#define ZEKIT_\(MAJOR\|MINOR\|PATCH\) //p' "$here/../../include/zekit.h" | paste -sd.)
group=${MAVEN_GROUP:-zekit}
mkdir -p "$2"
stem=$2/zekit-$version

platforms=0
for library in "$1"/*/{libzekit.so,libzekit.dylib,zekit.dll}; do
  [[ -f $library ]] || continue
  folder=$(dirname "$library") platforms=$((platforms + 1))
  install -D -m 644 -t "$classes/zekit/native/$(basename "$folder")" "$library" "$folder/THIRD-PARTY-NOTICES"
  install -D -m 644 -t "$classes/META-INF" "$folder/LICENSE"
done
((platforms)) || { echo "No folder in $1 has the library" >&2 && exit 2; }

repository=
if [[ -n ${GITHUB_SERVER_URL:-} && -n ${GITHUB_REPOSITORY:-} ]]; then
  url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
  repository="\n  <url>$url</url>"
  repository+="\n  <scm><url>$url</url><connection>scm:git:$url.git</connection></scm>"
  repository+="\n  <developers><developer><name>${GITHUB_REPOSITORY%/*}</name></developer></developers>"
fi
sed -e "s|^  <groupId>.*|  <groupId>$group</groupId>|" -e "s|^  <version>.*|  <version>$version</version>|" \
  -e "s|^  </licenses>|&$repository|" "$here/pom.xml" >"$stem.pom"
install -D -m 644 "$stem.pom" "$classes/META-INF/maven/$group/zekit/pom.xml"
printf 'groupId=%s\nartifactId=zekit\nversion=%s\n' "$group" "$version" \
  >"$classes/META-INF/maven/$group/zekit/pom.properties"

# These run for seconds, in which the optimising compiler does not pay for itself.
quick=(-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC)
sources=("$here"/src/main/java/{,zekit/}*.java)
"$jdk/javac" "${quick[@]}" --release 22 -g -parameters -Xlint:all -Werror -d "$classes" "${sources[@]}"
"$jdk/javadoc" "${quick[@]}" --release 22 -quiet -notimestamp --no-fonts -Xdoclint:all,-missing -Werror \
  -d "$scratch/javadoc" "${sources[@]}"

# A fixed date gives the same jar from the same files.
pack() {
  "$jdk/jar" "${quick[@]}" --create --date 2000-01-01T00:00:00Z --file "$@"
}
printf 'Implementation-Title: zekit\nImplementation-Version: %s\n' "$version" >"$scratch/manifest"
pack "$stem.jar" --manifest "$scratch/manifest" --module-version "$version" -C "$classes" .
pack "$stem-sources.jar" -C "$here/src/main/java" .
pack "$stem-javadoc.jar" -C "$scratch/javadoc" .
echo "$stem.jar"
