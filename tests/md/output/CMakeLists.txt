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

add_python_tests(MdCommand. . NAMES dlpoly_z endings examples restart results)
add_python_tests(MdCommand. . READERS NAMES readers)
add_python_tests(Ranks.md_ . RANKS NAMES analyses checkpoints minimisation ranks)
