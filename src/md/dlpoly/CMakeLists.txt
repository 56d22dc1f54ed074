add_library(
  tercet_md_input STATIC
  bonded_terms.cpp
  config.cpp
  config_writer.cpp
  control.cpp
  control_styles.cpp
  ewald_parameters.cpp
  field.cpp
  field_reader.cpp
  fortran_format.cpp
  job.cpp
  keyed_values.cpp
  mixing.cpp
  molecule.cpp
  new_control.cpp
  nfold.cpp
  numbers.cpp
  old_control.cpp
  record.cpp
  spelling.cpp
  table.cpp
  text_file.cpp
  unit_algebra.cpp)
target_link_libraries(tercet_md_input PUBLIC tercet_core)
