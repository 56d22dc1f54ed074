# Compiler settings for all of our targets, as the interface library tercet_options.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(TERCET_CPU_ARCH x86-64-v3 CACHE STRING "The oldest CPU to run on, for -march")
endif()

# Without contraction, a formula rounds alike wherever the compiler inlines it.
set(host_options -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wconversion
                 -Wno-missing-field-initializers)
if(TERCET_CPU_ARCH)
  list(APPEND host_options -march=${TERCET_CPU_ARCH})
endif()
# Fast math changes only FP32: it selects the hardware's division, roots, exp and log.
set(cuda_options --expt-relaxed-constexpr --use_fast_math -lineinfo)
if(TERCET_WERROR)
  list(APPEND host_options -Werror)
  list(APPEND cuda_options -Werror=all-warnings)
endif()

add_library(tercet_options INTERFACE)
target_compile_options(tercet_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${host_options}>"
                                                "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")
target_compile_definitions(tercet_options INTERFACE TERCET_VERSION="${PROJECT_VERSION}")
target_link_options(tercet_options INTERFACE LINKER:--as-needed)
