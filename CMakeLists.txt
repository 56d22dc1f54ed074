cmake_minimum_required(VERSION 3.25)
project(
  Tercet
  VERSION 0.1.0
  LANGUAGES C CXX)

option(TERCET_TRANSPORT "Build the particle transport engine, which needs Geant4" ON)
option(TERCET_MD "Build the molecular dynamics engine" ON)
option(TERCET_PLASMA "Build the gyrokinetic engine" ON)
option(TERCET_TESTS "Build the tests and benchmarks" ON)
option(TERCET_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree is laid out like a bundle: programs find libraries and data beside themselves.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Otherwise CMake pads the search path with empty entries, which stand for the working folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

include(cmake/Cuda.cmake)
include(cmake/Options.cmake)

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(MPI REQUIRED COMPONENTS C)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(HighFive 3 REQUIRED)

if(TERCET_TRANSPORT)
  find_package(Geant4 11.4 REQUIRED COMPONENTS gdml)
  include(cmake/Geant4Data.cmake)
endif()
if(TERCET_MD OR TERCET_PLASMA)
  find_package(Eigen3 REQUIRED NO_MODULE)
  include(cmake/Lanes.cmake)
endif()
if(TERCET_MD)
  include(cmake/Fftw.cmake)
endif()

add_subdirectory(src)

if(TERCET_TESTS)
  enable_testing()
  add_subdirectory(benchmarks)
  add_subdirectory(tests)
endif()
