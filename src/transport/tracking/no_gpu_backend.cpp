#include <stdexcept>

#include "transport/tracking/backends.hpp"

namespace tercet::transport {

Tallies run_on_gpu(const Model& /*model*/, const Settings& /*settings*/, const Gpu& /*gpu*/,
                   std::span<EventTally> /*events*/, const Progress& /*progress*/) {
  throw std::logic_error("this build has no CUDA");
}

}  // namespace tercet::transport
