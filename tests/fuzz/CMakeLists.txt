# `parsers` are the few sources that the targets reach. The fuzzer compiles those alone.
set(targets targets.cpp text_targets.cpp)
set(tests ../core/text_reader_test.cpp ../core/toml_test.cpp replay_test.cpp)
set(libraries tercet_core)
set(parsers core/comm/group core/io/encoding core/io/numbers core/io/room
            core/io/text core/io/text_reader core/io/toml_text core/io/words core/tune/problem)
set(externals fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)

if(TERCET_MD)
  list(APPEND targets md_targets.cpp)
  list(APPEND tests md_round_trip_test.cpp)
  list(APPEND libraries tercet_md_output)
  get_target_property(readers tercet_md_input SOURCES)
  list(TRANSFORM readers REPLACE "(.*)\\.cpp" "md/dlpoly/\\1")
  list(REMOVE_ITEM readers md/dlpoly/config_writer md/dlpoly/fortran_format md/dlpoly/nfold)
  list(APPEND parsers ${readers} core/io/output_folder core/io/whole_file md/output/reference md/output/revive)
endif()

if(TERCET_PLASMA)
  list(APPEND targets plasma_targets.cpp)
  list(APPEND tests plasma_round_trip_test.cpp)
  list(APPEND libraries tercet_plasma_io)
  foreach(name cells eqdsk eqdsk_file equilibrium file_numbers flux_map headings measured miller profile_file
               profiles radial_labels spline surfaces)
    list(APPEND parsers plasma/equilibrium/${name})
  endforeach()
  foreach(name checks defaults entries forms keys loading machine reader scales)
    list(APPEND parsers plasma/io/${name})
  endforeach()
  list(APPEND externals Eigen3::Eigen)
endif()

if(TERCET_TRANSPORT)
  list(APPEND targets transport_targets.cpp)
  list(APPEND tests transport_round_trip_test.cpp)
  list(APPEND libraries tercet_geant4)
  list(APPEND parsers core/device/memory transport/field/fields transport/geant4/gdml_outline transport/input/field_columns
       transport/input/field_table transport/input/hepmc_reader transport/input/hepmc_records)
  list(APPEND externals Geant4::G4global XercesC::XercesC)
endif()

set(engines TERCET_WITH_TRANSPORT=$<BOOL:${TERCET_TRANSPORT}> TERCET_WITH_MD=$<BOOL:${TERCET_MD}>
            TERCET_WITH_PLASMA=$<BOOL:${TERCET_PLASMA}>)
set_source_files_properties(targets.cpp PROPERTIES COMPILE_DEFINITIONS "${engines}")
set_source_files_properties(replay_test.cpp PROPERTIES COMPILE_DEFINITIONS
                                                       TERCET_FUZZ_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")

add_executable(tercet-input-tests ${targets} ${tests})
target_include_directories(tercet-input-tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(tercet-input-tests PRIVATE ${libraries} tomlplusplus::tomlplusplus GTest::gtest_main)
gtest_discover_tests(tercet-input-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

if(TERCET_FUZZ)
  list(TRANSFORM parsers REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1.cpp")
  add_executable(tercet-fuzz main.cpp ${targets} ${parsers})
  target_include_directories(tercet-fuzz PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  # The library's assertions catch an index that is past a view's end, and still inside its buffer.
  target_compile_definitions(tercet-fuzz PRIVATE _GLIBCXX_ASSERTIONS)
  target_compile_options(tercet-fuzz PRIVATE ${TERCET_SANITIZERS} -fsanitize=fuzzer -O1 -gline-tables-only -w)
  target_link_options(tercet-fuzz PRIVATE ${TERCET_SANITIZERS} -fsanitize=fuzzer -gz)
  # Tracing comparisons helps to guess keywords, and only slows loops of arithmetic.
  list(FILTER parsers INCLUDE REGEX "/(equilibrium|flux_map|miller|profiles|spline|surfaces|text)\\.cpp")
  set_property(SOURCE ${parsers} PROPERTY COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp,stack-depth)
  # Clang is from another environment than the libraries, and does not add their folder.
  set_property(TARGET tercet-fuzz APPEND PROPERTY INSTALL_RPATH $<TARGET_FILE_DIR:fmt::fmt>)
  # Without OpenMP, each input runs on one thread.
  target_link_libraries(tercet-fuzz PRIVATE tercet_options ${externals})
  target_precompile_headers(tercet-fuzz PRIVATE <algorithm> <cmath> <filesystem> <fstream> <functional> <map>
                            <fmt/format.h> <fmt/ranges.h>)
endif()
