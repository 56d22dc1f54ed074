# Everything that Tercet needs to build and run. Linters are in environment-dev.yml.
name: tercet
channels:
  - conda-forge
dependencies:
  - gxx=14
  - gcc=14
  - cmake
  - ninja
  - ccache
  - geant4=11.4.2=noqt*
  - expat
  - zlib
  - freetype
  - openmpi=4.1
  - hdf5=*=nompi*
  - highfive
  - fftw=*=nompi*
  - eigen
  - libhwy
  - fmt
  - cli11
  - tomlplusplus
  - nlohmann_json
  - gtest
  - python=3.12
  - numpy
  - h5py
  - xarray
  - matplotlib-base
  - ase
  - nanobind
  - scikit-build-core
  - pip
