#!/bin/sh
# Usage: tests/fuzz/run.sh table|model [SECONDS]
# Fuzzes one reader under the sanitisers. It needs a Clang with libFuzzer, as CXX or as clang++.
# The corpus, and any input that fails, stay in build/fuzz.
set -eu
cd "$(dirname "$0")/../.."
reader=$1
build=build/fuzz
corpus=$build/$reader-corpus

# Without --fresh, a change of compiler would make CMake drop the other settings.
cmake --fresh -B $build -DCMAKE_CXX_COMPILER="${CXX:-clang++}" -DCMAKE_BUILD_TYPE=Fuzz \
  -DDRIFTLINE_FUZZ=ON -DDRIFTLINE_CLI=OFF -DDRIFTLINE_TESTS=OFF \
  -DCMAKE_CXX_FLAGS="-O1 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all"
cmake --build $build --target "${reader}_fuzzer"
mkdir -p "$corpus"

if [ "$reader" = table ]; then
  cp tests/fuzz/tables/* "$corpus"
  longest=1024
else
  cmake -B build/native
  cmake --build build/native --target driftline_cli
  seed() {
    system=$1
    shift
    build/native/driftline simulate "$system" --count 40 |
      build/native/driftline fit - --out "$corpus/$system" --set steps=2 "$@" >/dev/null
  }
  seed paired-bm --set latent=1 --set width=2
  seed gbm --set preset=paper-gbm --set latent=2 --set signature=2 --set width=2
  seed linear --set drift=affine
  seed vanderpol --set drift=polynomial
  seed mixture --set drift=network --set width=2
  longest=16384
fi
nice -n 19 "$build/${reader}_fuzzer" "$corpus" -max_total_time="${2:-600}" -max_len=$longest -artifact_prefix="$build/$reader-"
