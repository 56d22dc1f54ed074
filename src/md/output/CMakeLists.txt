add_library(
  tercet_md_output STATIC
  analyses.cpp
  atom_lines.cpp
  averages.cpp
  columns.cpp
  defect_files.cpp
  description.cpp
  displacement_files.cpp
  earlier_outputs.cpp
  frame_file.cpp
  history.cpp
  log_closing.cpp
  log_opening.cpp
  log_table.cpp
  loop.cpp
  minimisation.cpp
  paths.cpp
  physics.cpp
  rdf.cpp
  recorder.cpp
  reference.cpp
  revcon.cpp
  revive.cpp
  run.cpp
  saved_records.cpp
  statis.cpp
  summary.cpp
  terms.cpp
  text_file.cpp
  timetable.cpp
  vafdat.cpp
  worker.cpp
  yaml.cpp
  z_density.cpp)
find_package(Threads REQUIRED)
target_link_libraries(
  tercet_md_output
  PUBLIC tercet_md tercet_md_input
  PRIVATE Threads::Threads)
