#include "core/device/cpu_executor.hpp"
#include "core/device/triad.hpp"

namespace tercet {

double memory_bandwidth(const Device& device) {
  return device.gpu ? gpu_bandwidth(device)
                    : triad_bandwidth<CpuExecutor>(device, host_memory_bytes(), 2);
}

}  // namespace tercet
