#include "core/device/gpu_executor.cuh"
#include "md/engine.hpp"

namespace tercet::md {

template <class Real>
std::unique_ptr<Backend> make_gpu_backend(const Blueprint& blueprint) {
  return std::make_unique<Engine<GpuExecutor, Real>>(blueprint);
}

template std::unique_ptr<Backend> make_gpu_backend<float>(const Blueprint&);
template std::unique_ptr<Backend> make_gpu_backend<double>(const Blueprint&);

}  // namespace tercet::md
