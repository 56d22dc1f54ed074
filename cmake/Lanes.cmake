# CPU vectors through Highway, as the interface library tercet_lanes.
find_package(hwy REQUIRED)
add_library(tercet_lanes INTERFACE)
target_link_libraries(tercet_lanes INTERFACE hwy::hwy)
# Highway takes AVX2 only with AES, unless told that x86-64-v3 has none.
target_compile_definitions(tercet_lanes INTERFACE HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
