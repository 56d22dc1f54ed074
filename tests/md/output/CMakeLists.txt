add_executable(
  tercet-md-output-tests
  averages_test.cpp
  defects_test.cpp
  distributions_test.cpp
  history_test.cpp
  statis_test.cpp
  terms_test.cpp
  timetable_test.cpp
  writing_test.cpp)
target_include_directories(tercet-md-output-tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(tercet-md-output-tests PRIVATE tercet_md_output GTest::gtest_main)
gtest_discover_tests(tercet-md-output-tests DISCOVERY_MODE PRE_TEST)

function(add_md_command_test name python)
  add_test(NAME MdCommand.${name} COMMAND ${python} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(
    MdCommand.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
                                 "TERCET=$<TARGET_FILE:tercet>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endfunction()

find_package(Python3 COMPONENTS Interpreter)
if(Python3_FOUND)
  foreach(name dlpoly_z endings examples restart results)
    add_md_command_test(${name} ${Python3_EXECUTABLE})
  endforeach()
endif()

set(TERCET_READERS_PYTHON "" CACHE FILEPATH "A Python with other projects' readers of our files, for tests")
if(TERCET_READERS_PYTHON)
  add_md_command_test(readers ${TERCET_READERS_PYTHON})
  foreach(name analyses checkpoints minimisation ranks)
    add_launcher_test(md_${name} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  endforeach()
endif()
