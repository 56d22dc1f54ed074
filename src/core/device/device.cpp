#include "core/device/device.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>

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

std::size_t cgroup_memory_limit(const std::string& root) {
  std::size_t least = std::numeric_limits<std::size_t>::max();
  std::ifstream groups(root + "/proc/self/cgroup");
  std::string number;
  std::string controllers;
  std::string group;
  while (getline(groups, number, ':') && getline(groups, controllers, ':') &&
         getline(groups, group)) {
    if (!controllers.empty() && controllers != "memory") continue;
    // Version 2 names no controllers. A group is held to its ancestors' limits too.
    const char* file = controllers.empty() ? "memory.max" : "memory.limit_in_bytes";
    for (;; group.erase(group.rfind('/'))) {
      std::ifstream limit(fmt::format("{}/sys/fs/cgroup/{}{}/{}", root, controllers, group, file));
      if (std::size_t bytes = 0; limit >> bytes) least = std::min(least, bytes);
      if (!group.starts_with('/')) break;
    }
  }
  return least;
}

std::size_t host_memory_bytes() {
  const auto installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE));
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min<std::size_t>({installed, cgroup_memory_limit(), address_space.rlim_cur});
}

std::size_t resident_bytes() {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * static_cast<std::size_t>(sysconf(_SC_PAGE_SIZE));
}

}  // namespace tercet
