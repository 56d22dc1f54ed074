add_executable(tercet-plasma-tests equilibrium_test.cpp field_test.cpp simulation_test.cpp stencil_test.cpp)
target_include_directories(tercet-plasma-tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(tercet-plasma-tests PRIVATE tercet_plasma GTest::gtest_main)
gtest_discover_tests(tercet-plasma-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES PROCESSORS 2)

add_subdirectory(io)
