#pragma once

#include <cufft.h>

#include <array>

namespace tercet::md {

/// A three-dimensional cuFFT transform. The library is loaded when the first is made, so that
/// everything else runs where there is only a driver.
class CufftPlan {
 public:
  CufftPlan(std::array<int, 3> size, cufftType type);
  CufftPlan(const CufftPlan&) = delete;
  CufftPlan& operator=(const CufftPlan&) = delete;
  ~CufftPlan();

  void execute(void* from, void* to, cudaStream_t stream) const;

 private:
  cufftHandle handle_ = 0;
  int direction_;
};

}  // namespace tercet::md
