add_executable(
  tercet-md-tests
  constraint_test.cpp
  dynamics_test.cpp
  energy_test.cpp
  ensemble_test.cpp
  gradient_test.cpp
  pair_list_test.cpp
  safety_test.cpp
  support.cpp
  tuning_test.cpp)
target_include_directories(tercet-md-tests PRIVATE ..)
target_link_libraries(tercet-md-tests PRIVATE tercet_md GTest::gmock GTest::gtest_main)
gtest_discover_tests(tercet-md-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

target_sources(tercet-rank-tests PRIVATE domain_test.cpp support.cpp)
target_link_libraries(tercet-rank-tests PRIVATE tercet_md)
add_rank_test(md "*Domains.*" 1 2 3 4 8)

file(GLOB parts CONFIGURE_DEPENDS *.part.cmake)
foreach(part IN LISTS parts)
  include(${part})
endforeach()

add_subdirectory(dlpoly)
add_subdirectory(output)
