#!/bin/sh
# Usage: lint.sh check BUILD ENVIRONMENT | lint.sh format
set -eu
sources=$(find src python tests benchmarks examples -name '*.[ch]pp' -o -name '*.cu' -o -name '*.cuh')

# shellcheck disable=SC2086
if [ "$1" = format ]; then
  clang-format -i $sources
  ruff format --quiet .
  exit
fi

# shellcheck disable=SC2086
clang-format --dry-run --Werror $sources
ruff format --check --quiet .
ruff check --quiet .
mypy
# Clang cannot take nvcc's options. The .cu files are held to nvcc's warnings, with WERROR=ON.
run-clang-tidy -quiet -hide-progress -p "$2" -extra-arg="-isystem$3/include" \
  "^$PWD/(src|python|tests|benchmarks|examples)/.*\.cpp$"
