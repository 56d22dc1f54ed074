#include <cufftXt.h>

#include <stdexcept>
#include <string>

#include "core/device/cuda_library.hpp"
#include "md/ewald/cufft.cuh"

namespace tercet::md {
namespace {

const CudaLibrary& library() {
  static const CudaLibrary cufft("libcufft.so." + std::to_string(CUFFT_VER_MAJOR),
                                 "SPME on a GPU needs cuFFT");
  return cufft;
}

#define TERCET_CUFFT(function) library().find<decltype(function)>(#function)

void check(cufftResult result, const char* doing) {
  if (result == CUFFT_SUCCESS) return;
  throw std::runtime_error(
      std::string("cuFFT failed while ") + doing +
      (result == CUFFT_ALLOC_FAILED ? ": out of memory" : ": code " + std::to_string(result)));
}

}  // namespace

CufftPlan::CufftPlan(std::array<int, 3> size, cufftType type)
    : direction_(type == CUFFT_R2C || type == CUFFT_D2Z ? CUFFT_FORWARD : CUFFT_INVERSE) {
  check(TERCET_CUFFT(cufftPlan3d)(&handle_, size[0], size[1], size[2], type), "planning");
}

CufftPlan::~CufftPlan() { TERCET_CUFFT(cufftDestroy)(handle_); }

void CufftPlan::execute(void* from, void* to, cudaStream_t stream) const {
  check(TERCET_CUFFT(cufftSetStream)(handle_, stream), "choosing a stream");
  check(TERCET_CUFFT(cufftXtExec)(handle_, from, to, direction_), "transforming");
}

}  // namespace tercet::md
