#include "core/device/device.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>

#include "core/errors.hpp"

namespace tercet {

namespace {

int default_threads(const comm::Group& node) {
  if (node.alone() || std::getenv("OMP_NUM_THREADS") != nullptr) return omp_get_max_threads();
  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  int sharing = 0;
  for (cpu_set_t other : node.gather_everywhere(own)) {
    CPU_AND(&other, &other, &own);
    if (CPU_COUNT(&other) > 0) ++sharing;
  }
  return std::max(1, omp_get_max_threads() / std::max(sharing, 1));
}

}  // namespace

std::string Device::name() const {
  const std::string own =
      gpu ? gpu->name : fmt::format("CPU, {} thread{}", threads, threads == 1 ? "" : "s");
  return ranks.alone() ? own : fmt::format("{}, on each of {} ranks", own, ranks.size());
}

Device choose_device(DeviceRequest request, int threads, const comm::Group& ranks) {
  const comm::Group node = ranks.node();
  Device device{.ranks = ranks, .neighbours = node.size()};
  device.threads = threads > 0 ? threads : default_threads(node);
  if (request != DeviceRequest::cpu) device.gpu = find_gpu(device.why_no_gpu, node.rank());
  if (request == DeviceRequest::gpu && !device.gpu) {
    throw InputError(fmt::format("--device gpu: {}; use --device cpu", device.why_no_gpu));
  }
  if (ranks.any(!device.gpu) && device.gpu) {
    device.gpu.reset();
    device.why_no_gpu = "another rank has no GPU";
  }
  // A launcher may show each rank only its own GPU, so they compare what they have found.
  const auto ids = node.gather_everywhere(device.gpu ? device.gpu->id : Gpu::Id{});
  if (device.gpu)
    device.gpu->free_bytes /= static_cast<std::size_t>(std::ranges::count(ids, device.gpu->id));
  return device;
}

}  // namespace tercet
