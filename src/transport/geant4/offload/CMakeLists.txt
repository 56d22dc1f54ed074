# The library that Geant4 applications link. It exports only what include/tercet/geant4.hpp declares.
add_library(tercet_offload SHARED career.cpp constructor.cpp differences.cpp import_fields.cpp offload.cpp
                                  replay.cpp sites.cpp worker.cpp)
add_library(Tercet::geant4 ALIAS tercet_offload)
set_target_properties(
  tercet_offload
  PROPERTIES OUTPUT_NAME tercet-geant4
             EXPORT_NAME geant4
             SOVERSION 0
             INSTALL_RPATH "$ORIGIN/../lib" # never our copy of Geant4, but the application's
             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(tercet_offload PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                 $<INSTALL_INTERFACE:include>)
target_link_libraries(
  tercet_offload
  PUBLIC Geant4::G4run
  PRIVATE tercet_geant4)
target_link_options(tercet_offload PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)

include(CMakePackageConfigHelpers)
set(package lib/cmake/Tercet)
configure_package_config_file(${PROJECT_SOURCE_DIR}/cmake/TercetConfig.cmake.in TercetConfig.cmake
                              INSTALL_DESTINATION ${package})
write_basic_package_version_file(TercetConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS tercet_offload EXPORT Tercet LIBRARY DESTINATION lib COMPONENT offload)
install(DIRECTORY include/ DESTINATION include COMPONENT offload)
install(EXPORT Tercet NAMESPACE Tercet:: FILE TercetTargets.cmake DESTINATION ${package} COMPONENT offload)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/TercetConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/TercetConfigVersion.cmake
        DESTINATION ${package} COMPONENT offload)
