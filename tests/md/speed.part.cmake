add_executable(tercet-md-loop-tests loop_test.cpp support.cpp)
target_include_directories(tercet-md-loop-tests PRIVATE ..)
target_link_libraries(tercet-md-loop-tests PRIVATE tercet_md GTest::gmock GTest::gtest_main)
gtest_discover_tests(tercet-md-loop-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
