# The linters, for `make lint`, and other projects' readers of our files, for `make test`.
# The linters' major versions are pinned because each judges differently.
name: tercet-dev
channels:
  - conda-forge
dependencies:
  - clang-tools=22
  - clang-format=22
  - clangxx=22
  - llvm-openmp=22
  - python=3.12
  - py-rattler
  - ruff
  - mypy
  - ase
  - mdanalysis
  - xarray
  - h5netcdf
  - uproot
  - hepmc3
  - h5py
  - netcdf4
  - matplotlib-base
  # For dlpoly-py and perfetto, which the Makefile adds with pip.
  - pip
  - protobuf
  - ruamel.yaml
  - setuptools
