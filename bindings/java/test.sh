#!/usr/bin/env bash
# Tests a jar from package.sh, outside the checkout and with no Rust on the path.
#
#   bindings/java/test.sh JAR [format] [unit] [examples] [loading] [maven] [jna] [level-zero]      default: all
# shellcheck disable=SC2329 # Parts are called by name.
set -euo pipefail
jar=$(realpath "${1:?usage: $0 JAR [PART…]}")
shift
(($#)) || set -- format unit examples loading maven jna level-zero
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
export ZEKIT_TOOLS=${ZEKIT_TOOLS:-$HOME/.cache/zekit/tools}
"$root/scripts/tools.sh" java java-libs
jars=$ZEKIT_TOOLS/java-libs/usr/share/java
junit=$(printf '%s:' "$jars"/{junit-jupiter-{api,engine},junit-platform-{commons,console,engine,launcher,reporting},apiguardian-api,opentest4j,picocli}.jar "$jars"/open-test-reporting-*.jar)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$jar" zekit.jar
mkdir tmp
# Only the JDK's folder and the system's are searched, so neither cargo nor another zekit is found.
clean=(env -u LD_LIBRARY_PATH "PATH=$ZEKIT_TOOLS/java/bin:/usr/bin:/bin")
flags=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1 "-Djava.io.tmpdir=$scratch/tmp")
java=("$ZEKIT_TOOLS/java/bin/java" "${flags[@]}" --enable-native-access=ALL-UNNAMED -cp "zekit.jar:classes:$junit")

"${clean[@]}" javac "${flags[@]/#/-J}" --release 22 -Xlint:all,-path,-try -Werror -cp "zekit.jar:$junit" -d classes \
  "$here"/src/test/java/zekit/test/*.java "$here"/{examples,examples/level-zero,bench}/*.java
"${clean[@]}" jar "${flags[@]/#/-J}" --extract --file zekit.jar zekit/native META-INF
library=$scratch/zekit/native/linux-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')/libzekit.so
cc -I"$root/include" "$root/tests/bindings/reference.c" "$library" -o reference
LD_PRELOAD=$library ./reference >reference.txt

part_format() {
  local files
  mapfile -t files < <(grep -rL --include '*.java' '^// Generated' "$here")
  "${clean[@]}" java "${flags[@]}" -jar "$ZEKIT_TOOLS/java/libexec/google-java-format/google-java-format.jar" \
    --aosp --dry-run --set-exit-if-changed "${files[@]}"
}

# German has a decimal comma. With the JVM's locale, the C runtime's is set too.
part_unit() {
  local locales=${LOCPATH:-$scratch}
  [[ -d $locales/de_DE.UTF-8 ]] || localedef -i de_DE -f UTF-8 "$locales/de_DE.UTF-8"
  LOCPATH=$locales LC_ALL=de_DE.UTF-8 "${clean[@]}" "${java[@]}" -ea -Dreference=reference.txt \
    org.junit.platform.console.ConsoleLauncher --select-package zekit.test --fail-if-no-tests \
    --disable-banner --disable-ansi-colors --details=summary
}

# as_in_c NAME: the log has the line of that name that the C program printed.
as_in_c() {
  local line
  line=$(grep "^$1 " reference.txt)
  grep -qFx "$line" log || { echo "C printed: $line" >&2 && false; }
}

part_examples() {
  "${clean[@]}" "${java[@]}" -Duser.language=de -Duser.country=DE QuickStart | tee log
  as_in_c value
  as_in_c spikes
  "${clean[@]}" java "${flags[@]}" --module-path zekit.jar --add-modules zekit --enable-native-access=zekit \
    --illegal-native-access=deny -cp classes QuickStart >/dev/null
}

# refused TEXT FLAG: the quick start fails with that flag, and says why.
refused() {
  if "${clean[@]}" "${java[@]}" "$2" QuickStart >log 2>&1; then echo "$2 was accepted" >&2 && false; fi
  grep "^Exception .*UnsatisfiedLinkError: .*$1" log
}

part_loading() {
  refused 'Name another folder with -Dzekit.tmpdir' -Dzekit.tmpdir=missing
  refused 'Cannot load reference.txt' -Dzekit.library=reference.txt
  refused 'no library for linux-sparc' -Dos.arch=sparc
  "${clean[@]}" "${java[@]}" -Dzekit.tmpdir=missing "-Dzekit.library=$library" -Dzekit.pin=false QuickStart >/dev/null
  cmp META-INF/LICENSE "$root/LICENSE"
  [[ -s $(dirname "$library")/THIRD-PARTY-NOTICES ]]
  # The pom in the checkout has the version that the package was given.
  diff <(grep '^  <version>' "$here/pom.xml") <(grep '^  <version>' META-INF/maven/*/zekit/pom.xml)
}

# Offline, with Debian's plugins in place of Maven Central's.
maven() {
  "${clean[@]}" "JAVA_HOME=$ZEKIT_TOOLS/java/lib/jvm" "MAVEN_OPTS=${flags[*]} --sun-misc-unsafe-memory-access=allow" \
    mvn --offline --batch-mode --quiet "-Dmaven.repo.local=$scratch/repository" "$@"
}

part_maven() {
  cp -Rs /usr/share/maven-repo repository
  mkdir binding
  cp -R "$here"/{pom.xml,src} binding
  maven --file binding package
  [[ -f binding/target/classes/module-info.class && -z $(find binding -name '*.jar') ]]

  # A user's project, which depends on the jar by the names in its own pom.
  maven install:install-file -Dfile=zekit.jar
  install -D -t user/src/main/java "$here/examples/QuickStart.java"
  cat >user/pom.xml <<END
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId><artifactId>user</artifactId><version>1</version>
  <properties><maven.compiler.release>22</maven.compiler.release></properties>
  <dependencies><dependency>
    $(grep -E '^  <(groupId|artifactId|version)>' META-INF/maven/*/zekit/pom.xml)
  </dependency></dependencies>
</project>
END
  maven --file user compile
  [[ -f user/target/classes/QuickStart.class ]]
}

part_jna() {
  "$root/scripts/tools.sh" java-17
  "${clean[@]}" "$ZEKIT_TOOLS/java-17/bin/javac" "${flags[@]/#/-J}" -Xlint:all -Werror -cp "$jars/jna.jar" -d jna \
    "$here/examples/jna/JnaExample.java"
  # Debian keeps JNA's own native part outside its jar.
  "${clean[@]}" "$ZEKIT_TOOLS/java-17/bin/java" "${flags[@]}" -cp "jna:zekit.jar:$jars/jna.jar" "-Djna.tmpdir=$scratch/jna" \
    -Djna.nosys=false "-Djava.library.path=$(echo "$ZEKIT_TOOLS"/java-libs/usr/lib/*/jni)" JnaExample | tee log
  as_in_c value
}

part_level_zero() {
  local sample
  "$root/scripts/tools.sh" conda clang
  "$ZEKIT_TOOLS/clang/bin/clang-19" -c -x cl -target spir64 -cl-std=CL2.0 -O2 -emit-llvm \
    "$here/examples/level-zero/kernels.cl" -o kernels.bc
  "$ZEKIT_TOOLS/clang/bin/llvm-spirv-19" --spirv-max-version=1.2 kernels.bc -o kernels.spv
  for sample in "$here"/examples/level-zero/*.java; do
    "$root/scripts/with-stand-in.sh" pvc "${java[@]}" "$(basename "$sample" .java)" kernels.spv
  done
}

for part; do
  echo "--- $part"
  "part_${part//-/_}"
done
# Each process removed the library that it unpacked.
find tmp -mindepth 1 -name 'zekit*' | diff /dev/null -
