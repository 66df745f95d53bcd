#!/usr/bin/env bash
# Installs what is missing, builds build/retronim, and solves and queries a first table.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages "${build_packages[@]}"
build build all

show() {
  printf '\n$ %s\n' "$*"
  "$@"
}

cd "$root"
show build/retronim solve nim --heaps 3 --max 255 -o build/nim.h5 --force
show build/retronim query build/nim.h5 3,7,8
