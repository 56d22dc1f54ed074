#include <stdexcept>

#include "transport/tracking/backends.hpp"

namespace tercet::transport {

std::unique_ptr<Backend> gpu_backend(StepChoice /*choice*/, const Settings& /*settings*/,
                                     const Gpu& /*gpu*/) {
  throw std::logic_error("this build has no GPU code");
}

}  // namespace tercet::transport
