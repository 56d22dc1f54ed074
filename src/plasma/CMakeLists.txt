add_library(
  tercet_plasma STATIC
  collisions/setup.cpp
  cpu/double.cpp
  cpu/mixed.cpp
  demands.cpp
  diagnostics/sampler.cpp
  equilibrium/cells.cpp
  equilibrium/eqdsk.cpp
  equilibrium/eqdsk_file.cpp
  equilibrium/equilibrium.cpp
  equilibrium/file_numbers.cpp
  equilibrium/flux_map.cpp
  equilibrium/headings.cpp
  equilibrium/measured.cpp
  equilibrium/miller.cpp
  equilibrium/profile_file.cpp
  equilibrium/profiles.cpp
  equilibrium/radial_labels.cpp
  equilibrium/reference.cpp
  equilibrium/spline.cpp
  equilibrium/surfaces.cpp
  field/gyroaverage.cpp
  field/quasineutrality.cpp
  geometry.cpp
  model.cpp
  peers.cpp
  saved_state.cpp
  simulation.cpp
  split.cpp
  state.cpp
  transfer/charge.cpp
  transfer/distribution.cpp
  transfer/start.cpp
  transfer/weights.cpp
  vlasov/drive.cpp
  vlasov/perturbation.cpp)
target_link_libraries(
  tercet_plasma
  PUBLIC tercet_core
  PRIVATE Eigen3::Eigen tercet_lanes)
# Set-up shares out whole matrices, so that no result depends on the number of threads.
target_compile_definitions(tercet_plasma PRIVATE EIGEN_DONT_PARALLELIZE
                                                 TERCET_HAS_CUDA=$<BOOL:${TERCET_HAS_CUDA}>)
set_property(SOURCE cpu/double.cpp cpu/mixed.cpp PROPERTY COMPILE_OPTIONS ${TERCET_VECTOR_LOOP_OPTIONS})
if(TERCET_HAS_CUDA)
  target_sources(tercet_plasma PRIVATE gpu/double.cu gpu/mixed.cu)
endif()

add_subdirectory(io)
