# CLI11 is compiled once, which saves most of the time that each command would take.
set(parts App Argv Config Encoding ExtraValidators Formatter Option Split StringTools TypeTools Validators)
list(TRANSFORM parts REPLACE ".+" "#include <CLI/impl/\\0_inl.hpp>\n")
list(JOIN parts "" includes)
file(CONFIGURE OUTPUT cli11.cpp CONTENT "${includes}")
add_library(tercet_cli11 STATIC ${CMAKE_CURRENT_BINARY_DIR}/cli11.cpp)
target_link_libraries(tercet_cli11 PUBLIC CLI11::CLI11)
target_compile_definitions(tercet_cli11 PUBLIC CLI11_COMPILE)

# The commands, for the program and for Python. Each of those adds tercet_mpi or tercet_no_mpi.
add_library(
  tercet_commands STATIC
  child.cpp
  compare.cpp
  crash_guard.cpp
  example.cpp
  info.cpp
  instruments.cpp
  options.cpp
  program.cpp
  python.cpp
  report.cpp
  tune.cpp)
target_link_libraries(
  tercet_commands
  PUBLIC tercet_core
  PRIVATE tercet_cli11 tomlplusplus::tomlplusplus)
target_compile_definitions(
  tercet_commands PUBLIC TERCET_WITH_TRANSPORT=$<BOOL:${TERCET_TRANSPORT}> TERCET_WITH_MD=$<BOOL:${TERCET_MD}>
                         TERCET_WITH_PLASMA=$<BOOL:${TERCET_PLASMA}>)
set_property(
  SOURCE info.cpp
  PROPERTY COMPILE_DEFINITIONS
           TERCET_BUILD_DESCRIPTION="$<CONFIG>, ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, for ${TERCET_CPU_ARCH}"
           TERCET_BUILD_MPIRUN="${MPIEXEC_EXECUTABLE}"
           TERCET_GEANT4_VERSION="${Geant4_VERSION}")
set_property(SOURCE python.cpp PROPERTY COMPILE_DEFINITIONS TERCET_BUILD_PYTHON="${Python_EXECUTABLE}")

add_executable(tercet main.cpp)
target_link_libraries(tercet PRIVATE tercet_commands tercet_mpi)
install(TARGETS tercet DESTINATION ${TERCET_PREFIX}bin)

if(TERCET_TRANSPORT)
  target_sources(tercet_commands PRIVATE transport.cpp transport_files.cpp transport_options.cpp)
  target_link_libraries(tercet_commands PRIVATE tercet_geant4)
endif()

if(TERCET_MD)
  target_sources(tercet_commands PRIVATE md.cpp)
  target_link_libraries(tercet_commands PRIVATE tercet_md_output)

  add_executable(DLPOLY.Z dlpoly_z.cpp)
  target_include_directories(DLPOLY.Z PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(DLPOLY.Z PRIVATE tercet_options)
  add_dependencies(tercet DLPOLY.Z)
  install(TARGETS DLPOLY.Z DESTINATION ${TERCET_PREFIX}bin)
endif()

if(TERCET_PLASMA)
  target_sources(tercet_commands PRIVATE plasma.cpp)
  target_link_libraries(tercet_commands PRIVATE tercet_plasma_io)
endif()
