find_package(GTest REQUIRED)
include(GoogleTest)

set(TERCET_READERS_PYTHON "" CACHE FILEPATH "A Python with other projects' readers of our files, for tests")

# Adds FOLDER/test_NAME.py as the test PREFIXNAME, for each of NAMES. Those with READERS need that
# Python, and so do those with RANKS, which start the program under a launcher.
function(add_python_tests prefix folder)
  cmake_parse_arguments(PARSE_ARGV 2 with "READERS;RANKS" "" "NAMES;ENVIRONMENT")
  set(python ${Python_EXECUTABLE})
  if(with_READERS OR with_RANKS)
    set(python ${TERCET_READERS_PYTHON})
  endif()
  if(NOT python)
    return()
  endif()
  set(environment TERCET=$<TARGET_FILE:tercet> MPIRUN=${MPIEXEC_EXECUTABLE} ${with_ENVIRONMENT}
                  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_BINARY_DIR}/lib/python)
  foreach(name IN LISTS with_NAMES)
    add_test(NAME ${prefix}${name} COMMAND ${python} -B ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/test_${name}.py)
    set_tests_properties(${prefix}${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900)
    if(with_RANKS)
      set_tests_properties(${prefix}${name} PROPERTIES PROCESSORS 2)
    endif()
  endforeach()
endfunction()

add_executable(tercet-tests core/output_folder_test.cpp core/progress_test.cpp
                            core/random_test.cpp core/search_test.cpp core/text_test.cpp
                            core/trace_test.cpp)
target_include_directories(tercet-tests PRIVATE .)
target_link_libraries(tercet-tests PRIVATE tercet_core GTest::gtest_main)
if(TERCET_HAS_CUDA AND TERCET_CUPTI_DIR)
  target_sources(tercet-tests PRIVATE core/gpu_trace_test.cu)
endif()

add_subdirectory(fuzz)
add_subdirectory(ranks)

if(TERCET_TRANSPORT)
  target_sources(
    tercet-tests
    PRIVATE transport/collision_test.cpp
            transport/condensed_test.cpp
            transport/daughter_grid_test.cpp
            transport/exits.cpp
            transport/field_map_test.cpp
            transport/field_test.cpp
            transport/listed_run_test.cpp
            transport/load_test.cpp
            transport/math_test.cpp
            transport/navigator_test.cpp
            transport/rare_solids_test.cpp
            transport/schedule_test.cpp
            transport/sharing_test.cpp
            transport/shower_test.cpp
            transport/support.cpp
            transport/tables_test.cpp
            transport/trouble_test.cpp
            transport/wentzel_test.cpp
            transport/woodcock_test.cpp)
  target_link_libraries(tercet-tests PRIVATE tercet_geant4_peer)
  target_link_libraries(tercet-tests PRIVATE tercet_ray_comparison)
  target_compile_definitions(tercet-tests PRIVATE TERCET_HAS_CUDA=$<BOOL:${TERCET_HAS_CUDA}>)
  if(TERCET_HAS_CUDA)
    target_sources(tercet-tests PRIVATE transport/draw.cu)
  endif()

  file(GLOB test_data CONFIGURE_DEPENDS data/*)
  foreach(file IN LISTS test_data)
    configure_file(${file} ${PROJECT_BINARY_DIR}/share/tercet/ COPYONLY)
  endforeach()

  add_python_tests(Command. cli NAMES results bad_input field_map hits)
  add_python_tests(Command. cli READERS NAMES primaries root_hits)
  add_python_tests(Ranks. cli RANKS NAMES transport_ranks transport_resume)
endif()

if(TERCET_TRANSPORT)
  add_subdirectory(offload)
endif()
if(TERCET_MD)
  add_subdirectory(md)
endif()
if(TERCET_PLASMA)
  add_subdirectory(plasma)
endif()

if(TERCET_TRANSPORT AND TERCET_MD AND TERCET_PLASMA)
  add_python_tests(Instruments. cli NAMES profile tuning)
  add_python_tests(Instruments. cli READERS NAMES trace)
  add_python_tests(Command. cli NAMES help)
  add_python_tests(Install. cli NAMES install ENVIRONMENT CMAKE=${CMAKE_COMMAND} BUILD=${PROJECT_BINARY_DIR}
                   COPIED=${TERCET_COPY_ENVIRONMENT})
  if(TERCET_PYTHON)
    add_python_tests(Python. python NAMES ase engines process report)
    add_python_tests(Python. python READERS NAMES docs load)
  endif()
endif()

gtest_discover_tests(tercet-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
