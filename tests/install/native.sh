#!/bin/sh
# Usage: tests/install/native.sh [install|clang|fetch|arm|wasm]...
# The slow checks of the native library; all of them if none is named. `fetch` tests the last commit.
# `arm` needs Debian's g++-aarch64-linux-gnu and qemu-user. Both `arm` and `wasm` build GoogleTest
# from its source: Debian's googletest, or the folder GOOGLETEST_SOURCE.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build/checks
googletest=${GOOGLETEST_SOURCE:-/usr/src/googletest}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Builds the manual's example outside the checkout, and checks that it forecasts.
consume() {
  folder=$scratch/$1
  shift
  cmake -S "$root/tests/install/consumer" -B "$folder" "$@"
  cmake --build "$folder"
  "$folder/app" >"$folder/forecast.csv"
  grep '^a,1,[0-9]' "$folder/forecast.csv"
}

check_install() {
  cmake -S "$root" -B "$build/gcc" -DCMAKE_CXX_COMPILER=g++ -DDRIFTLINE_WERROR=ON -DDRIFTLINE_TESTS=OFF
  cmake --build "$build/gcc"
  cmake --install "$build/gcc" --prefix "$scratch/first"
  mv "$scratch/first" "$scratch/prefix" # an installation may be moved
  "$scratch/prefix/bin/driftline" --version
  for header in "$scratch"/prefix/include/driftline/*; do
    g++ -std=c++20 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I"$scratch/prefix/include" -include "$header" -x c++ /dev/null
  done
  consume installed -DCMAKE_PREFIX_PATH="$scratch/prefix"
}

check_clang() {
  cmake -S "$root" -B "$build/clang" -DCMAKE_CXX_COMPILER="${CLANG:-clang++}" -DDRIFTLINE_WERROR=ON
  cmake --build "$build/clang"
  ctest --test-dir "$build/clang" --output-on-failure --no-tests=error
}

check_fetch() {
  consume fetched -DCMAKE_CXX_COMPILER="${CLANG:-clang++}" -DDRIFTLINE_WERROR=ON \
    -DDRIFTLINE_URL="file://$root" -DDRIFTLINE_TAG="$(git -C "$root" rev-parse HEAD)"
}

# Builds a target for another platform, and runs the tests that match a pattern.
cross() {
  folder=$build/$1 target=$2 pattern=$3
  shift 3
  cmake -S "$root" -B "$folder" -DDRIFTLINE_CLI=OFF -DDRIFTLINE_WERROR=ON -DGOOGLETEST_SOURCE="$googletest" "$@"
  cmake --build "$folder" --target "$target"
  ctest --test-dir "$folder" --output-on-failure --no-tests=error -R "$pattern"
}

check_arm() {
  cross arm net_tests '^net$' -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc \
    -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-aarch64;-L;/usr/aarch64-linux-gnu"
}

check_wasm() {
  tools=$(sh "$root/scripts/environment.sh" tool)
  PATH=$PATH:$tools/bin
  cross wasm core_tests . -DCMAKE_TOOLCHAIN_FILE="$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake"
}

[ $# -gt 0 ] || set -- install clang fetch arm wasm
for check; do
  case $check in
    install | clang | fetch | arm | wasm) "check_$check" ;;
    *) echo "No check \"$check\": use install, clang, fetch, arm or wasm." >&2 && exit 2 ;;
  esac
  echo "== $check passed"
done
