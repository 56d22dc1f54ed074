add_library(
  tercet_transport STATIC
  field/fields.cpp
  geometry/bounding_tree.cpp
  geometry/composed_solids.cpp
  geometry/csg.cpp
  geometry/daughter_grid.cpp
  geometry/geometry.cpp
  geometry/outline.cpp
  geometry/places.cpp
  geometry/replica.cpp
  geometry/solid_store.cpp
  input/field_columns.cpp
  input/field_table.cpp
  input/hepmc_reader.cpp
  input/hepmc_records.cpp
  input/primaries.cpp
  listed_run.cpp
  physics/physics.cpp
  resume/hit_parts.cpp
  resume/ledger.cpp
  resume/ledger_file.cpp
  run.cpp
  scoring/arrays.cpp
  scoring/hdf5_tables.cpp
  scoring/hit_settings.cpp
  scoring/hit_writer.cpp
  scoring/report.cpp
  scoring/results.cpp
  scoring/summary.cpp
  scoring/tallies.cpp
  settings.cpp
  sharing/balance.cpp
  sharing/crew.cpp
  sharing/letter.cpp
  sharing/share.cpp
  tracking/cpu_backend.cpp
  tracking/cpu_plain_round.cpp
  tracking/cpu_traced_round.cpp
  tracking/envelopes.cpp
  tracking/pipeline.cpp
  tracking/shared_loop.cpp
  tracking/tracer.cpp
  tuning.cpp)
target_link_libraries(
  tercet_transport
  PUBLIC tercet_core
  PRIVATE HighFive::HighFive)

if(TERCET_HAS_CUDA)
  target_sources(tercet_transport PRIVATE tracking/gpu_backend.cu)
  foreach(variant boxes-false simple-false classic-false any-false simple-true classic-true any-true)
    string(REPLACE "-" ";TERCET_TRACED=" choice ${variant})
    add_library(tercet_kernels_${variant} OBJECT tracking/gpu_kernels.cu)
    target_link_libraries(tercet_kernels_${variant} PRIVATE tercet_core)
    target_compile_definitions(tercet_kernels_${variant} PRIVATE TERCET_REPERTOIRE=${choice})
    target_sources(tercet_transport PRIVATE $<TARGET_OBJECTS:tercet_kernels_${variant}>)
  endforeach()
else()
  target_sources(tercet_transport PRIVATE tracking/no_gpu_backend.cpp)
endif()

add_library(
  tercet_geant4 STATIC
  geant4/data_sets.cpp
  geant4/gdml_outline.cpp
  geant4/import_elements.cpp
  geant4/import_geometry.cpp
  geant4/import_model.cpp
  geant4/import_physics.cpp
  geant4/import_primitives.cpp
  geant4/import_solids.cpp
  geant4/load.cpp
  geant4/root_source.cpp
  geant4/root_tables.cpp
  geant4/session.cpp)
target_link_libraries(tercet_geant4 PUBLIC tercet_transport Geant4::G4gdml Geant4::G4physicslists
                                           Geant4::G4run)
set_source_files_properties(
  geant4/data_sets.cpp
  PROPERTIES
    COMPILE_DEFINITIONS
    "TERCET_G4EMLOW_PATH=\"${Geant4_DATASET_G4EMLOW_PATH}\";TERCET_G4ENSDFSTATE_PATH=\"${Geant4_DATASET_G4ENSDFSTATE_PATH}\""
)

if(NOT SKBUILD)
  add_subdirectory(geant4/offload)
endif()
