add_library(
  tercet_plasma_io STATIC
  averages.cpp
  checks.cpp
  dataset.cpp
  defaults.cpp
  entries.cpp
  facts.cpp
  findings.cpp
  forms.cpp
  headlines.cpp
  keys.cpp
  loading.cpp
  machine.cpp
  neoclassical.cpp
  netcdf.cpp
  origin.cpp
  oscillation.cpp
  plan.cpp
  power.cpp
  reader.cpp
  report.cpp
  results_folder.cpp
  run.cpp
  saved_run.cpp
  scales.cpp
  scan/dataset.cpp
  scan/folder.cpp
  scan/points.cpp
  scan/report.cpp
  scan/rows.cpp
  scan/run.cpp
  scan/summary.cpp
  si.cpp
  summary.cpp
  tuning.cpp
  warnings.cpp)
find_package(HDF5 REQUIRED COMPONENTS C HL)
target_link_libraries(
  tercet_plasma_io
  PUBLIC tercet_plasma
  PRIVATE HighFive::HighFive hdf5::hdf5_hl tomlplusplus::tomlplusplus)
