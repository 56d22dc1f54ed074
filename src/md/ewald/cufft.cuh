#pragma once

#include <cufft.h>

#include <vector>

namespace tercet::md {

/// Some cuFFT transforms of one size. The library is loaded when the first is made, so that
/// everything else runs where there is only a driver.
class CufftPlan {
 public:
  /// Their data lie one after another, or else `interleaved`, element by element.
  CufftPlan(std::vector<int> size, int count, bool interleaved, cufftType type);
  CufftPlan(const CufftPlan&) = delete;
  CufftPlan& operator=(const CufftPlan&) = delete;
  ~CufftPlan();

  void execute(void* from, void* to, int direction, cudaStream_t stream) const;

 private:
  cufftHandle handle_ = 0;
};

}  // namespace tercet::md
