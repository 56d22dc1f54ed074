add_executable(tercet-plasma-io-tests defaults_test.cpp fits_test.cpp host_test.cpp measured_test.cpp
                                      reader_test.cpp shapes_test.cpp transport_test.cpp
                                      warnings_test.cpp)
target_include_directories(tercet-plasma-io-tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(tercet-plasma-io-tests PRIVATE tercet_plasma_io GTest::gtest_main)
gtest_discover_tests(tercet-plasma-io-tests DISCOVERY_MODE PRE_TEST)

function(add_plasma_command_test name python)
  add_test(NAME PlasmaCommand.${name} COMMAND ${python} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(
    PlasmaCommand.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
                                     "TERCET=$<TARGET_FILE:tercet>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endfunction()

find_package(Python3 COMPONENTS Interpreter)
if(Python3_FOUND)
  foreach(name endings results)
    add_plasma_command_test(${name} ${Python3_EXECUTABLE})
  endforeach()
endif()

if(TERCET_READERS_PYTHON)
  add_plasma_command_test(xarray ${TERCET_READERS_PYTHON})
  foreach(name kills ranks resume scan start)
    add_launcher_test(plasma_${name} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  endforeach()
endif()
