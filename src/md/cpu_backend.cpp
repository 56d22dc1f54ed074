#include "core/device/cpu_executor.hpp"
#include "md/engine.hpp"

namespace tercet::md {

template <class Real>
std::unique_ptr<Backend> make_cpu_backend(const Blueprint& blueprint) {
  return std::make_unique<Engine<CpuExecutor, Real>>(blueprint);
}

template std::unique_ptr<Backend> make_cpu_backend<float>(const Blueprint&);
template std::unique_ptr<Backend> make_cpu_backend<double>(const Blueprint&);

}  // namespace tercet::md
