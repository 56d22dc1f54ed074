add_executable(lead-tests manybody/many_body_test.cpp manybody/domain_test.cpp support.cpp ../ranks/main.cpp)
target_include_directories(lead-tests PRIVATE ..)
target_link_libraries(lead-tests PRIVATE tercet_md tercet_mpi GTest::gmock GTest::gtest)
