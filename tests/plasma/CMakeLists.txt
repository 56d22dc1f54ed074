add_executable(
  tercet-plasma-tests
  collisions_test.cpp
  divisor_test.cpp
  electrons_test.cpp
  equilibrium_test.cpp
  field_test.cpp
  heating_test.cpp
  neoclassical_test.cpp
  simulation_test.cpp
  stencil_test.cpp)
target_include_directories(tercet-plasma-tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(tercet-plasma-tests PRIVATE tercet_plasma GTest::gtest_main)
gtest_discover_tests(tercet-plasma-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES PROCESSORS 2)

target_sources(tercet-rank-tests PRIVATE ranks_test.cpp)
target_link_libraries(tercet-rank-tests PRIVATE tercet_plasma)
add_rank_test(plasma "*PlasmaRanks.*" 1 2 3 4 8)

add_subdirectory(io)
