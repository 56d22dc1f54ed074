#include "core/device/gpu_executor.cuh"
#include "triad.hpp"

namespace tercet::plasma {

double gpu_bandwidth(const Device& device) { return triad_bandwidth<GpuExecutor>(device, 20); }

}  // namespace tercet::plasma
