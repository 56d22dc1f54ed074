find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(tercet-tests core/math_test.cpp core/output_folder_test.cpp core/random_test.cpp
                            core/search_test.cpp core/text_test.cpp core/trace_test.cpp)
target_include_directories(tercet-tests PRIVATE .)
target_link_libraries(tercet-tests PRIVATE tercet_core GTest::gtest_main)
if(TERCET_HAS_CUDA AND TERCET_CUPTI_DIR)
  target_sources(tercet-tests PRIVATE core/gpu_trace_test.cu)
endif()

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

  find_package(Python3 COMPONENTS Interpreter)
  if(Python3_FOUND)
    foreach(name results bad_input field_map hits)
      add_test(NAME Command.${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/cli/test_${name}.py)
      set_tests_properties(Command.${name} PROPERTIES ENVIRONMENT TERCET=$<TARGET_FILE:tercet>)
    endforeach()
  endif()
  if(TERCET_READERS_PYTHON)
    foreach(name primaries root_hits)
      add_test(NAME Command.${name} COMMAND ${TERCET_READERS_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/cli/test_${name}.py)
      set_tests_properties(Command.${name} PROPERTIES ENVIRONMENT TERCET=$<TARGET_FILE:tercet>)
    endforeach()
    foreach(name transport_ranks transport_resume)
      add_launcher_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/cli/test_${name}.py)
    endforeach()
  endif()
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

function(add_instrument_test name python)
  add_test(NAME Instruments.${name} COMMAND ${python} -B ${CMAKE_CURRENT_SOURCE_DIR}/cli/test_${name}.py)
  set_tests_properties(Instruments.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
                                                      "TERCET=$<TARGET_FILE:tercet>;MPIRUN=${MPIEXEC_EXECUTABLE}")
endfunction()

if(TERCET_TRANSPORT AND TERCET_MD AND TERCET_PLASMA AND Python3_FOUND)
  add_instrument_test(profile ${Python3_EXECUTABLE})
  add_instrument_test(tuning ${Python3_EXECUTABLE})
  if(TERCET_READERS_PYTHON)
    add_instrument_test(trace ${TERCET_READERS_PYTHON})
  endif()
endif()

gtest_discover_tests(tercet-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
