// What a GPU has run, by its own timestamps. NVIDIA's CUPTI reports it, inside graphs too.
#pragma once

#include <cstdint>
#include <vector>

namespace tercet {

inline constexpr const char* copy_to_host = "copy to host";

struct GpuActivity {
  std::uint64_t start, end;  ///< on the clock of trace::now
  const char* name;
  const char* stage;  ///< in which the kernel was launched; null if in none, and for a copy
  std::uint32_t stream;
  std::uint64_t bytes;  ///< of a copy; zero for a kernel
};

/// A process can have one of these at a time, and none under another profiler.
class GpuWatch {
 public:
  /// Throws std::runtime_error with the reason, if the GPU cannot be watched.
  GpuWatch();
  GpuWatch(const GpuWatch&) = delete;
  GpuWatch& operator=(const GpuWatch&) = delete;
  ~GpuWatch();

  /// Waits for the GPU, and then starts or stops recording.
  static void record(bool on);
  /// Waits for the GPU, so that `take` misses nothing.
  static void settle();
  /// What has been reported since the last call. Any thread may ask.
  static std::vector<GpuActivity> take();
};

}  // namespace tercet
