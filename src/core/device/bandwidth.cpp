#include "core/device/cpu_executor.hpp"
#include "core/device/triad.hpp"
#include "core/io/room.hpp"

namespace tercet {

double memory_bandwidth(const Device& device) {
  // Larger than the caches that the device can use, and no more than a twelfth of its memory.
  constexpr std::size_t each_thread = 64U << 20U;
  const std::size_t shares = device.gpu ? 8 : static_cast<std::size_t>(std::min(device.threads, 8));
  const std::size_t room = room_on(device);
  const std::size_t bytes = std::min(shares * each_thread, room / 12);
  return device.gpu ? gpu_bandwidth(device, bytes) : triad_bandwidth<CpuExecutor>(device, bytes, 2);
}

}  // namespace tercet
