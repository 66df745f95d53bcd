#!/usr/bin/env bash
# Fuzzes the parsers under ASan and UBSan for so many seconds (default: 300). An input that finds a
# fault is left in tests/fuzz/inputs, where the tests replay it.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages "${test_packages[@]}" clang-16 libclang-rt-16-dev
CC=clang-16 CXX=clang++-16 build build-fuzz retronim_fuzz -DCMAKE_BUILD_TYPE=Debug \
  -DCMAKE_CXX_FLAGS_DEBUG="-O1 -g1 -DHWY_COMPILE_ONLY_STATIC" -DRETRONIM_TESTS=ON -DRETRONIM_FUZZ=ON \
  -DRETRONIM_SANITIZE=address,undefined
cd "$root"
mkdir -p build-fuzz/corpus
build-fuzz/retronim_fuzz build-fuzz/corpus tests/fuzz/inputs -artifact_prefix=tests/fuzz/inputs/ \
  -max_total_time="${1:-300}" -max_len=400 -timeout=10
