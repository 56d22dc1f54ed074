add_library(
  tercet_md STATIC
  analysis/atom_kinds.cpp
  analysis/autocorrelation.cpp
  analysis/defects.cpp
  analysis/site_grid.cpp
  cargo.cpp
  cpu_backend.cpp
  diagnosis.cpp
  domain/grid.cpp
  domain/links.cpp
  ewald/mesh.cpp
  ewald/mesh_stages_cpu.cpp
  ewald/transforms_cpu.cpp
  forces/bonded_topology.cpp
  forces/coulomb_fit.cpp
  forces/pair_forces_cpu.cpp
  forces/pair_tables.cpp
  forces/spline_fit.cpp
  forces/vdw_forms.cpp
  integrate/body_topology.cpp
  integrate/constraint_topology.cpp
  integrate/requirements.cpp
  limits.cpp
  manybody/metal_tables.cpp
  manybody/range.cpp
  manybody/tables.cpp
  model.cpp
  neighbors/build_list_cpu.cpp
  neighbors/layout.cpp
  relax/conjugate_gradients.cpp
  residents.cpp
  restraints/restraints.cpp
  simulation.cpp
  snapshot.cpp
  tuning.cpp)
target_link_libraries(
  tercet_md
  PUBLIC tercet_core
  PRIVATE Eigen3::Eigen tercet_fftw tercet_lanes)
target_compile_definitions(tercet_md PRIVATE TERCET_HAS_CUDA=$<BOOL:${TERCET_HAS_CUDA}>)
set_property(SOURCE cpu_backend.cpp ewald/mesh_stages_cpu.cpp forces/pair_forces_cpu.cpp neighbors/build_list_cpu.cpp
             PROPERTY COMPILE_OPTIONS ${TERCET_VECTOR_LOOP_OPTIONS})

if(TERCET_HAS_CUDA)
  target_sources(tercet_md PRIVATE ewald/cufft.cu ewald/patches_gpu.cu ewald/transforms_gpu.cu
                                   forces/pair_forces_gpu.cu gpu_backend.cu neighbors/build_list_gpu.cu)
endif()

add_subdirectory(dlpoly)
add_subdirectory(output)

add_library(tercet_md_calculator STATIC calculator.cpp)
target_link_libraries(tercet_md_calculator PUBLIC tercet_md tercet_md_input)
