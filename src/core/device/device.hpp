#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace tercet {

struct Gpu {
  std::string name;
  int multiprocessors = 0;
  std::size_t free_bytes = 0;
};

/// The first visible GPU if this build can run on it. If not, `why_not` says why.
std::optional<Gpu> find_gpu(std::string& why_not);

/// Where a run takes place.
struct Device {
  std::optional<Gpu> gpu;
  int threads = 1;         ///< on the CPU
  std::string why_no_gpu;  ///< set when a GPU was looked for and not found

  [[nodiscard]] std::string name() const;
};

enum class DeviceRequest : std::uint8_t { automatic, cpu, gpu };

/// `threads` of zero takes OpenMP's default. Asking for a GPU that is not there is an InputError.
Device choose_device(DeviceRequest request, int threads = 0);

/// The limit that a container or a batch system has set, or the largest size_t. `root` is the
/// folder that holds `proc` and `sys`.
std::size_t cgroup_memory_limit(const std::string& root = "");

/// What is installed, or less if a control group or `ulimit -v` allows less.
std::size_t host_memory_bytes();

/// What this process has in use on the host.
std::size_t resident_bytes();
/// The most that every GpuMemory together has held since the last call.
std::size_t take_peak_gpu_bytes();

/// Measures what the device's memory can move, in bytes per second. A CPU takes about a second.
double memory_bandwidth(const Device& device);

/// How a GPU runs a plain loop. It changes no result.
struct LaunchShape {
  unsigned threads = 128;  ///< in a block: 32, 64 or 128
  unsigned waves = 4;      ///< times that the grid may fill the GPU; then threads take more items
};

}  // namespace tercet
