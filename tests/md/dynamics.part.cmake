add_executable(
  tercet-md-dynamics-tests
  ../ranks/main.cpp
  dynamics/domain_test.cpp
  dynamics/minimiser_test.cpp
  dynamics/pmf_test.cpp
  dynamics/radiation_test.cpp
  dynamics/shell_test.cpp
  support.cpp)
target_include_directories(tercet-md-dynamics-tests PRIVATE ..)
target_link_libraries(tercet-md-dynamics-tests PRIVATE tercet_md tercet_mpi GTest::gmock GTest::gtest)
gtest_discover_tests(tercet-md-dynamics-tests TEST_FILTER -*Domains.* DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                                                                                              NO_PRETTY_VALUES)
target_sources(tercet-rank-tests PRIVATE dynamics/domain_test.cpp)
