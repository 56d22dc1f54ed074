#!/bin/sh
# Usage: setup.sh FILE.yml PREFIX [--cuda]
# Creates the conda-forge environment of FILE.yml in PREFIX. With --cuda it adds the CUDA toolkit
# if the machine has an NVIDIA driver and no nvcc that our compiler can use.
set -eu
file=$1
prefix=$2
scripts=$(dirname "$0")

if [ -e "$prefix" ] && [ ! -d "$prefix/conda-meta" ] && [ -n "$(ls -A "$prefix")" ]; then
  echo "error: $prefix is not a conda environment; move it away" >&2
  exit 1
fi
rm -rf "$prefix"

# GCC 14 needs CUDA 12.8 or later.
usable_nvcc() {
  nvcc --version 2>/dev/null | grep -Eq 'release (12\.[89]|1[3-9]\.|[2-9][0-9]\.)'
}

toolkit=
if [ "${3:-}" = --cuda ] && ! usable_nvcc; then
  # A driver runs the code of any toolkit of its own major version, or an older one.
  driver=$(nvidia-smi 2>/dev/null | sed -n 's/.*CUDA.*Version: *\([0-9]*\).*/\1/p')
  if [ "${driver:-0}" -ge 12 ]; then
    version=13.0
    [ "$driver" -gt 12 ] || version=12.9
    toolkit="cuda-version=$version cuda-nvcc cuda-cudart-dev cuda-cudart-static libcufft-dev"
    toolkit="$toolkit cuda-cupti-dev cuda-nvtx-dev"
  elif [ -n "$driver" ]; then
    echo "warning: the NVIDIA driver is for CUDA $driver, and Tercet needs 12; no GPU build" >&2
  fi
fi

# One package to a word; the file's specifications hold no spaces, and may hold a '*'.
set -f
# shellcheck disable=SC2046,SC2086
set -- $(sed -n '/^dependencies:/,$s/^ *- *//p' "$file") $toolkit

echo "Setting up $prefix; the first time, this downloads up to 2 GB"
for tool in micromamba mamba conda; do
  if command -v "$tool" >/dev/null; then
    exec "$tool" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
  fi
done

if ! command -v python3 >/dev/null; then
  echo "error: set-up needs micromamba, mamba, conda or Python 3" >&2
  exit 1
fi
exec python3 "$scripts/create_environment.py" "$prefix" "$@"
