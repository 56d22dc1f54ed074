add_executable(
  tercet-md-input-tests
  control_test.cpp
  field_test.cpp
  format_test.cpp
  job_test.cpp
  manual_test.cpp
  materials_control_test.cpp
  materials_field_test.cpp
  tables_test.cpp)
set_source_files_properties(manual_test.cpp PROPERTIES COMPILE_DEFINITIONS
                                                       TERCET_MD_MANUAL="${PROJECT_SOURCE_DIR}/docs/md.md")
target_link_libraries(tercet-md-input-tests PRIVATE tercet_md_input GTest::gtest_main)
gtest_discover_tests(tercet-md-input-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                     NO_PRETTY_VALUES)
