add_library(tercet_core STATIC device/device.cpp device/memory.cpp io/output_folder.cpp io/text.cpp progress.cpp
                               stop_signals.cpp)
target_include_directories(tercet_core PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tercet_core PUBLIC tercet_options fmt::fmt OpenMP::OpenMP_CXX)

if(TERCET_HAS_CUDA)
  target_sources(tercet_core PRIVATE device/cuda.cu device/gpu_executor.cu)
else()
  target_sources(tercet_core PRIVATE device/no_cuda.cpp)
endif()
