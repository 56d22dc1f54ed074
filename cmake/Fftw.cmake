# FFTW in both precisions, with OpenMP, as the interface library tercet_fftw. Most builds of it
# install no usable CMake package.
find_path(FFTW_INCLUDE_DIR fftw3.h REQUIRED)
add_library(tercet_fftw INTERFACE)
target_include_directories(tercet_fftw SYSTEM INTERFACE ${FFTW_INCLUDE_DIR})
foreach(name fftw3_omp fftw3f_omp fftw3 fftw3f)
  find_library(FFTW_${name}_LIBRARY ${name} REQUIRED)
  target_link_libraries(tercet_fftw INTERFACE ${FFTW_${name}_LIBRARY})
endforeach()
