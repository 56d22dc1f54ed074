add_executable(
  tercet-md-tests
  constraint_test.cpp
  dynamics/minimiser_test.cpp
  dynamics/pmf_test.cpp
  dynamics/radiation_test.cpp
  dynamics/shell_test.cpp
  dynamics_test.cpp
  energy_test.cpp
  ensemble_test.cpp
  gradient_test.cpp
  loop_test.cpp
  manybody/many_body_test.cpp
  pair_list_test.cpp
  restraints/bonded_table_test.cpp
  restraints/restraint_test.cpp
  restraints/revive_test.cpp
  restraints/shell_terms_test.cpp
  safety_test.cpp
  stepping_test.cpp
  support.cpp
  tuning_test.cpp)
target_include_directories(tercet-md-tests PRIVATE ..)
target_link_libraries(tercet-md-tests PRIVATE tercet_md_output GTest::gmock GTest::gtest_main)
gtest_discover_tests(tercet-md-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

target_sources(tercet-rank-tests PRIVATE domain_test.cpp dynamics/domain_test.cpp
                                         manybody/domain_test.cpp restraints/domain_test.cpp support.cpp)
target_link_libraries(tercet-rank-tests PRIVATE tercet_md)
add_rank_test(md "*Domains.*" 1 2 3 4 8)

add_subdirectory(dlpoly)
add_subdirectory(output)
