# shellcheck shell=bash
# Sourced by the scripts here. Puts the SDK of `scripts/tools.sh dotnet` first on the path, if it is
# installed, and makes a scratch folder.
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
sdk=${ZEKIT_TOOLS:-$HOME/.cache/zekit/tools}/dotnet/lib/dotnet
[[ ! -d $sdk ]] || export DOTNET_ROOT=$sdk PATH=$sdk:$PATH
export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false \
  DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 MSBUILDDISABLENODEREUSE=1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# install_package PACKAGE PROJECT… builds copies of the projects in the scratch folder against the package,
# which is all that they can reach, and sets `native` to the folder of its library.
install_package() {
  local package=$1 project
  shift
  mkdir "$scratch/feed" && cp "$package" "$scratch/feed"
  cp "$here"/{Directory.Build.props,.editorconfig} "$scratch"
  for project; do
    cp -R "$here/$project" "$scratch"
    NUGET_PACKAGES=$scratch/packages dotnet build "$scratch/$project" --configuration Release \
      --disable-build-servers --verbosity quiet --source "$scratch/feed" --output "$scratch/out/$project" \
      -consoleLoggerParameters:NoSummary
    native=$scratch/out/$project/runtimes/linux-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')/native
  done
}

# Compiles C against the package's library.
compile() {
  cc -O2 -Wall -Wextra -Werror -I"$here/../../include" "$@" -L"$native" -lzekit -Wl,-rpath,"$native"
}

# benchmark ROUNDS, where it was the last project to be installed.
benchmark() {
  compile -shared -fPIC "$here/Benchmark/baseline.c" -o "$scratch/out/Benchmark/libbaseline.so"
  dotnet "$scratch/out/Benchmark/Benchmark.dll" "$1"
}
