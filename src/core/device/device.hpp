#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "core/comm/group.hpp"

namespace tercet {

struct Gpu {
  using Id = std::array<char, 16>;

  std::string name;
  int multiprocessors = 0;
  std::size_t free_bytes = 0;  ///< this rank's share
  Id id{};
};

/// The visible GPU for the rank at `position` in its node, if this build can run on it. If not,
/// `why_not` says why. Ranks take the GPUs in turn.
std::optional<Gpu> find_gpu(std::string& why_not, int position = 0);
/// Has the calling thread use the GPU that was found. Every Stream does this.
void use_found_gpu();

/// Where a run takes place.
struct Device {
  std::optional<Gpu> gpu;
  int threads = 1;         ///< on the CPU
  std::string why_no_gpu;  ///< set when a GPU was looked for and not found
  comm::Group ranks;       ///< that share the run, each with a device like this
  bool overlap = true;     ///< whether halos are exchanged behind other work
  bool self_halo = false;  ///< whether one rank sends its periodic halo to itself, for measurement
  int neighbours = 1;      ///< ranks in this node, with this one

  [[nodiscard]] std::string name() const;
};

enum class DeviceRequest : std::uint8_t { automatic, cpu, gpu };

/// `threads` of zero takes OpenMP's default. Asking for a GPU that is not there is an InputError.
/// Every rank calls it. Ranks that may run on the same cores share them out.
Device choose_device(DeviceRequest request, int threads = 0, const comm::Group& ranks = {});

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
