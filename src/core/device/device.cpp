#include "core/device/device.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <unistd.h>

#include "core/errors.hpp"

namespace tercet {

std::string Device::name() const {
  return gpu ? gpu->name : fmt::format("CPU, {} thread{}", threads, threads == 1 ? "" : "s");
}

Device choose_device(DeviceRequest request, int threads) {
  Device device;
  device.threads = threads > 0 ? threads : omp_get_max_threads();
  if (request != DeviceRequest::cpu) device.gpu = find_gpu(device.why_no_gpu);
  if (request == DeviceRequest::gpu && !device.gpu) {
    throw InputError(fmt::format("--device gpu: {}; use --device cpu", device.why_no_gpu));
  }
  return device;
}

std::size_t host_memory_bytes() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE));
}

}  // namespace tercet
