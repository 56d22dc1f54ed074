add_library(
  tercet_md STATIC
  cargo.cpp
  cpu_backend.cpp
  diagnosis.cpp
  domain/grid.cpp
  domain/links.cpp
  ewald/mesh.cpp
  ewald/transforms_cpu.cpp
  forces/bonded_topology.cpp
  forces/coulomb_fit.cpp
  forces/pair_forces_cpu.cpp
  forces/pair_tables.cpp
  forces/spline_fit.cpp
  forces/vdw_forms.cpp
  integrate/body_topology.cpp
  integrate/constraint_topology.cpp
  limits.cpp
  manybody/metal_tables.cpp
  manybody/range.cpp
  manybody/tables.cpp
  model.cpp
  neighbors/build_list_cpu.cpp
  neighbors/layout.cpp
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

if(TERCET_HAS_CUDA)
  target_sources(tercet_md PRIVATE ewald/cufft.cu ewald/transforms_gpu.cu forces/pair_forces_gpu.cu
                                   gpu_backend.cu neighbors/build_list_gpu.cu)
endif()

file(GLOB parts CONFIGURE_DEPENDS *.part.cmake)
foreach(part IN LISTS parts)
  include(${part})
endforeach()

add_subdirectory(dlpoly)
add_subdirectory(output)
