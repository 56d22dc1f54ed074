# Pip builds with the conda environment that its Python is from, whether or not that is activated.
if(NOT SKBUILD)
  return()
endif()
execute_process(
  COMMAND ${Python_EXECUTABLE} -c "import sys; print(sys.base_prefix)"
  OUTPUT_VARIABLE environment
  OUTPUT_STRIP_TRAILING_WHITESPACE)
if(EXISTS ${environment}/conda-meta AND EXISTS ${environment}/bin/g++)
  set(CMAKE_C_COMPILER ${environment}/bin/gcc CACHE FILEPATH "")
  set(CMAKE_CXX_COMPILER ${environment}/bin/g++ CACHE FILEPATH "")
  list(PREPEND CMAKE_PREFIX_PATH ${environment})
  # MPI's wrappers and the search for nvcc go by the PATH.
  set(ENV{PATH} "${environment}/bin:$ENV{PATH}")
endif()
