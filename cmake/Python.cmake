# Finds Python, and for the module its headers and nanobind. Sets TERCET_PYTHON to what is found.
find_package(Python 3.10 COMPONENTS Interpreter OPTIONAL_COMPONENTS Development.Module)
if(TERCET_PYTHON AND Python_Development.Module_FOUND)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT
    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind 2.2 CONFIG QUIET)
endif()
if(TERCET_PYTHON AND NOT nanobind_FOUND)
  if(NOT TERCET_PYTHON STREQUAL "AUTO")
    message(FATAL_ERROR "The Python module needs Python 3.10 or later, its headers, and nanobind")
  endif()
  message(NOTICE "No Python with nanobind: building without the Python module")
  set(TERCET_PYTHON OFF)
endif()
