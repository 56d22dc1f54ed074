# Enables CUDA if there is a compiler for it, and sets TERCET_HAS_CUDA.
set(TERCET_CUDA AUTO CACHE STRING "Build for GPUs: AUTO (if nvcc is found), ON or OFF")
set(TERCET_CUDA_ARCH "" CACHE STRING "GPU architectures, such as 80;90 (default: the GPU found, else 90)")

set(TERCET_HAS_CUDA OFF)
if(NOT TERCET_CUDA)
  return()
endif()

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  find_program(TERCET_NVCC nvcc HINTS ENV CUDA_PATH PATH_SUFFIXES bin)
  if(NOT TERCET_NVCC AND TERCET_CUDA STREQUAL "AUTO")
    message(STATUS "No nvcc: building for the CPU only")
    return()
  endif()
  if(TERCET_NVCC)
    set(CMAKE_CUDA_COMPILER ${TERCET_NVCC} CACHE FILEPATH "" FORCE)
  endif()
endif()

string(REGEX MATCHALL "[^ ,;]+" architectures "${TERCET_CUDA_ARCH}")
list(TRANSFORM architectures REPLACE "^sm_" "")
if(NOT architectures)
  execute_process(
    COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE capabilities
    ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]\n" architectures "${capabilities}")
  list(TRANSFORM architectures REPLACE "[.\n]" "")
  list(REMOVE_DUPLICATES architectures)
  # Those before Turing are not supported.
  list(FILTER architectures EXCLUDE REGEX "^([1-6][0-9]|7[0-4])$")
endif()
if(NOT architectures)
  set(architectures 90)
endif()
message(STATUS "Building for the GPU architectures ${architectures}")

set(CMAKE_CUDA_ARCHITECTURES ${architectures})
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
# Linked statically, the program needs only a driver, and starts where there is none.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
if(NOT CMAKE_CUDA_HOST_COMPILER)
  set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
endif()
enable_language(CUDA)
set(TERCET_HAS_CUDA ON)
