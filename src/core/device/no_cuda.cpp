#include "core/device/device.hpp"

namespace tercet {

std::optional<Gpu> find_gpu(std::string& why_not) {
  why_not = "this build has no CUDA";
  return std::nullopt;
}

}  // namespace tercet
