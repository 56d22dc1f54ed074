add_executable(
  tercet-md-restraint-tests
  restraints/bonded_table_test.cpp
  restraints/domain_test.cpp
  restraints/restraint_test.cpp
  restraints/revive_test.cpp
  restraints/shell_terms_test.cpp
  support.cpp
  ../ranks/main.cpp)
target_include_directories(tercet-md-restraint-tests PRIVATE ..)
target_link_libraries(tercet-md-restraint-tests PRIVATE tercet_md_output tercet_mpi GTest::gmock
                                                        GTest::gtest)
