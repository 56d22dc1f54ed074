#include <cufftXt.h>

#include <stdexcept>
#include <string>

#include "core/device/cuda_library.hpp"
#include "md/ewald/cufft.cuh"

namespace tercet::md {
namespace {

#define TERCET_CUFFT(function) CudaLibrary::cufft().find<decltype(function)>(#function)

void check(cufftResult result, const char* doing) {
  if (result == CUFFT_SUCCESS) return;
  throw std::runtime_error(
      std::string("cuFFT failed while ") + doing +
      (result == CUFFT_ALLOC_FAILED ? ": out of memory" : ": code " + std::to_string(result)));
}

}  // namespace

CufftPlan::CufftPlan(std::vector<int> size, int count, bool interleaved, cufftType type) {
  int* const layout = interleaved ? size.data() : nullptr;  // with none, the strides do not count
  check(TERCET_CUFFT(cufftPlanMany)(&handle_, static_cast<int>(size.size()), size.data(), layout,
                                    count, 1, layout, count, 1, type, count),
        "planning");
}

CufftPlan::~CufftPlan() { TERCET_CUFFT(cufftDestroy)(handle_); }

void CufftPlan::execute(void* from, void* to, int direction, cudaStream_t stream) const {
  check(TERCET_CUFFT(cufftSetStream)(handle_, stream), "choosing a stream");
  check(TERCET_CUFFT(cufftXtExec)(handle_, from, to, direction), "transforming");
}

}  // namespace tercet::md
