#include "core/device/toolkit.hpp"
#include "core/device/triad.hpp"

namespace tercet {

std::optional<Gpu> find_gpu(std::string& why_not, int /*position*/) {
  why_not = "this build has no CUDA";
  return std::nullopt;
}

void use_found_gpu() {}

std::optional<Toolkit> survey_toolkit() { return std::nullopt; }

std::size_t take_peak_gpu_bytes() { return 0; }

double gpu_bandwidth(const Device& /*device*/, std::size_t /*bytes*/) { return 0; }

}  // namespace tercet
