add_executable(tercet-plasma-io-tests defaults_test.cpp fits_test.cpp host_test.cpp measured_test.cpp
                                      reader_test.cpp shapes_test.cpp transport_test.cpp
                                      warnings_test.cpp)
target_include_directories(tercet-plasma-io-tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(tercet-plasma-io-tests PRIVATE tercet_plasma_io GTest::gtest_main)
gtest_discover_tests(tercet-plasma-io-tests DISCOVERY_MODE PRE_TEST)

add_python_tests(PlasmaCommand. . NAMES endings results)
add_python_tests(PlasmaCommand. . READERS NAMES xarray)
add_python_tests(Ranks.plasma_ . RANKS NAMES kills ranks resume scan start)
