#!/usr/bin/env bash
# Checks the format and style of all code. Needs the build/ that scripts/test.sh makes.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages git clang-format-16 clang-tidy-16 shellcheck lua-check mypy python3-venv
cd "$root"
sources() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

sources '*.cpp' '*.hpp' '*.inc' | xargs -0 clang-format-16 --dry-run --Werror
if git grep -n '#include "solver/engines/' -- tools/cli tools/python tools/mpi; then
  echo "A front must reach the engines only through an operation." >&2
  exit 1
fi
sources '*.sh' .ci/run | xargs -0 shellcheck --external-sources
sources 'solver/*.lua' | xargs -0 luacheck --quiet --std luajit --max-line-length 100
PATH=$PATH:$root/build/ruff/bin
if ! command -v ruff >/dev/null; then  # Debian 12 has none
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$root/build/ruff" --channel conda-forge ruff
  else
    /usr/bin/python3 -m venv build/ruff
    build/ruff/bin/pip install --quiet ruff
  fi
fi
sources '*.py' '*.pyi' | xargs -0 ruff check --no-cache
sources '*.py' '*.pyi' ':!tests' | xargs -0 mypy --cache-dir build/mypy
# One instruction set is enough to read the kernels. The flags are g++'s, and clang lacks some.
python3 -c 'import json; [print(unit["file"]) for unit in json.load(open("build/compile_commands.json"))]' |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-16 -p build --config-file .clang-tidy --quiet \
  --extra-arg=-DHWY_COMPILE_ONLY_STATIC --extra-arg=-Wno-unknown-warning-option \
  --extra-arg=-fno-caret-diagnostics
