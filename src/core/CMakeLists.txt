add_library(
  tercet_core STATIC
  comm/group.cpp
  comm/halo.cpp
  device/bandwidth.cpp
  device/device.cpp
  device/memory.cpp
  device/ranges.cpp
  io/checkpoint_file.cpp
  io/checkpoints.cpp
  io/installation.cpp
  io/encoding.cpp
  io/numbers.cpp
  io/output_folder.cpp
  io/room.cpp
  io/text.cpp
  io/text_reader.cpp
  io/toml_text.cpp
  io/words.cpp
  io/whole_file.cpp
  progress.cpp
  stop_signals.cpp
  trace/compare.cpp
  trace/journal.cpp
  trace/names.cpp
  trace/perfetto.cpp
  trace/profile.cpp
  trace/report.cpp
  trace/session.cpp
  trace/timeline.cpp
  trace/trace_file.cpp
  tune/problem.cpp
  tune/search.cpp
  tune/store.cpp)
target_include_directories(tercet_core PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tercet_core PUBLIC tercet_options fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX
                                         ${CMAKE_DL_LIBS})
target_link_libraries(tercet_core PRIVATE HighFive::HighFive)

# Only programs link this, so that no library of ours brings an MPI into its host.
add_library(tercet_mpi STATIC comm/launcher.cpp comm/mpi.cpp)
target_link_libraries(tercet_mpi PUBLIC tercet_core PRIVATE MPI::MPI_C)
target_compile_definitions(tercet_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
add_library(tercet_no_mpi OBJECT comm/no_mpi.cpp)
target_link_libraries(tercet_no_mpi PUBLIC tercet_core)

if(TERCET_HAS_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_sources(tercet_core PRIVATE device/cuda.cu device/cuda_library.cpp device/gpu_courier.cu device/gpu_executor.cu)
  list(JOIN CMAKE_CUDA_ARCHITECTURES ", sm_" architectures)
  set_property(
    SOURCE device/cuda_library.cpp
    PROPERTY COMPILE_DEFINITIONS
             TERCET_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}"
             TERCET_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR}
             TERCET_CUDA_VERSION="${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR}"
             TERCET_CUDA_ARCHITECTURES="sm_${architectures}")
  target_include_directories(tercet_core SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  find_path(TERCET_NVTX_DIR nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  find_path(TERCET_CUPTI_DIR cupti.h HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include)
else()
  target_sources(tercet_core PRIVATE device/no_cuda.cpp)
endif()

# A toolkit may come without either, and the program then runs without them.
if(TERCET_HAS_CUDA AND TERCET_NVTX_DIR)
  target_include_directories(tercet_core SYSTEM PRIVATE ${TERCET_NVTX_DIR})
  set_source_files_properties(device/ranges.cpp PROPERTIES COMPILE_DEFINITIONS TERCET_HAS_NVTX=1)
endif()
if(TERCET_HAS_CUDA AND TERCET_CUPTI_DIR)
  target_include_directories(tercet_core SYSTEM PRIVATE ${TERCET_CUPTI_DIR})
  target_sources(tercet_core PRIVATE device/gpu_activity.cu)
else()
  target_sources(tercet_core PRIVATE device/no_gpu_activity.cpp)
endif()
