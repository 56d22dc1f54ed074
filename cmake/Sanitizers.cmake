# Builds that stop at the first memory error or undefined behaviour. See docs/testing.md.
option(TERCET_SANITIZE "Build everything with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TERCET_FUZZ "Build the parsers into tercet-fuzz, with those sanitizers and Clang's libFuzzer" OFF)

set(TERCET_SANITIZERS -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)

if(TERCET_SANITIZE)
  if(TERCET_HAS_CUDA)
    message(FATAL_ERROR "TERCET_SANITIZE needs TERCET_CUDA=OFF")
  endif()
  add_compile_options(${TERCET_SANITIZERS} -O1 -g1)
  add_link_options(${TERCET_SANITIZERS})
  # Geant4 never frees its tables. This is not left to the environment, which tests empty.
  file(CONFIGURE OUTPUT sanitizer_options.c CONTENT [[
const char* __asan_default_options(void) { return "detect_leaks=0"; }
]])
  add_library(tercet_sanitizer_options OBJECT ${PROJECT_BINARY_DIR}/sanitizer_options.c)
  link_libraries($<BUILD_INTERFACE:tercet_sanitizer_options>)
  # For loops over CPU vectors. Watching each temporary's scope makes them ten times slower again.
  set(TERCET_VECTOR_LOOP_OPTIONS -O2 -fno-sanitize-address-use-after-scope)
endif()

if(TERCET_FUZZ AND NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "TERCET_FUZZ needs Clang")
endif()
