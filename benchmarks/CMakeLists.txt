add_executable(tercet-scope-benchmark scopes.cpp)
target_link_libraries(tercet-scope-benchmark PRIVATE tercet_core)

if(TERCET_TRANSPORT)
  add_library(tercet_geant4_peer STATIC transport/geant4_peer.cpp)
  target_include_directories(tercet_geant4_peer PUBLIC transport)
  target_link_libraries(tercet_geant4_peer PUBLIC tercet_geant4)

  add_library(tercet_ray_comparison STATIC transport/overlap_finder.cpp transport/ray_comparison.cpp)
  target_include_directories(tercet_ray_comparison PUBLIC transport)
  target_link_libraries(tercet_ray_comparison PUBLIC tercet_geant4)

  add_executable(tercet-ray-check transport/ray_check.cpp)
  target_link_libraries(tercet-ray-check PRIVATE tercet_ray_comparison)

  add_executable(tercet-calorimeter ${PROJECT_SOURCE_DIR}/examples/geant4/main.cpp)
  target_link_libraries(tercet-calorimeter PRIVATE Tercet::geant4 Geant4::G4physicslists)

  add_executable(tercet-benchmark transport/detectors.cpp transport/main.cpp transport/measures.cpp)
  target_link_libraries(tercet-benchmark PRIVATE tercet_geant4_peer)
  foreach(name testem3 simple-cms testem15)
    configure_file(transport/${name}.gdml ${PROJECT_BINARY_DIR}/share/tercet/${name}.gdml COPYONLY)
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/tests/data/barrel.gdml ${PROJECT_BINARY_DIR}/share/tercet/barrel.gdml COPYONLY)
endif()

if(TERCET_PLASMA)
  add_executable(tercet-plasma-benchmark plasma/step.cpp)
  target_link_libraries(tercet-plasma-benchmark PRIVATE tercet_plasma_io)
  configure_file(${PROJECT_SOURCE_DIR}/examples/plasma/cyclone-turbulence.toml
                 ${PROJECT_BINARY_DIR}/share/tercet/cyclone-turbulence.toml COPYONLY)
endif()
