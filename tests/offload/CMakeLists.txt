# Geant4 allows one application in a process, and CTest gives each test a process of its own.
add_executable(tercet-offload-tests application.cpp answers_test.cpp settings_test.cpp steps_test.cpp)
target_link_libraries(tercet-offload-tests PRIVATE Tercet::geant4 Geant4::G4physicslists tercet_core
                                                   GTest::gtest_main)
set(data GEANT4_DATA_DIR=${TERCET_GEANT4_DATA})
gtest_discover_tests(tercet-offload-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                     PROPERTIES ENVIRONMENT ${data})

# An application may have an MPI of its own, or run where none can start.
add_test(NAME Offload.links_no_mpi COMMAND ldd $<TARGET_FILE:tercet_offload>)
set_tests_properties(Offload.links_no_mpi PROPERTIES PASS_REGULAR_EXPRESSION libG4run FAIL_REGULAR_EXPRESSION libmpi)

add_python_tests(Offload. . NAMES example ENVIRONMENT ${data} CALORIMETER=$<TARGET_FILE:tercet-calorimeter>)
if(TERCET_SANITIZE)
  list(APPEND data LDFLAGS=-fsanitize=address ASAN_OPTIONS=detect_leaks=0)
endif()
add_python_tests(
  Offload. .
  NAMES package
  ENVIRONMENT ${data} CMAKE=${CMAKE_COMMAND} BUILD=${PROJECT_BINARY_DIR} CC=${CMAKE_C_COMPILER}
              CXX=${CMAKE_CXX_COMPILER} CMAKE_GENERATOR=${CMAKE_GENERATOR} CMAKE_PREFIX_PATH=${Geant4_DIR}/../../..)
