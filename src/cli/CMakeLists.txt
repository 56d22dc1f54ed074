add_executable(tercet compare.cpp crash_guard.cpp instruments.cpp main.cpp options.cpp tune.cpp)
target_link_libraries(tercet PRIVATE tercet_mpi CLI11::CLI11 tomlplusplus::tomlplusplus)
target_compile_definitions(
  tercet PRIVATE TERCET_WITH_TRANSPORT=$<BOOL:${TERCET_TRANSPORT}> TERCET_WITH_MD=$<BOOL:${TERCET_MD}>
                 TERCET_WITH_PLASMA=$<BOOL:${TERCET_PLASMA}>)

if(TERCET_TRANSPORT)
  target_sources(tercet PRIVATE transport.cpp transport_files.cpp transport_options.cpp)
  target_link_libraries(tercet PRIVATE tercet_geant4)
endif()

if(TERCET_MD)
  target_sources(tercet PRIVATE md.cpp)
  target_link_libraries(tercet PRIVATE tercet_md_output)

  add_executable(DLPOLY.Z dlpoly_z.cpp)
  target_include_directories(DLPOLY.Z PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(DLPOLY.Z PRIVATE tercet_options)
  add_dependencies(tercet DLPOLY.Z)
  install(TARGETS DLPOLY.Z)
endif()

if(TERCET_PLASMA)
  target_sources(tercet PRIVATE plasma.cpp)
  target_link_libraries(tercet PRIVATE tercet_plasma_io)
endif()

install(TARGETS tercet)
