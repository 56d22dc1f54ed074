// The bandwidth of a device's memory, by STREAM's triad a = b + s c.
#pragma once

#include <algorithm>

#include "core/device/device.hpp"
#include "core/device/portable.hpp"
#include "core/stopwatch.hpp"

namespace tercet {

struct Triad {
  struct alignas(16) Pair {
    double first, second;
  };
  Pair* a;
  const Pair* b;
  const Pair* c;
};

TERCET_INLINE void triad(const Triad& arrays, uint32_t index) {
  const Triad::Pair b = arrays.b[index];
  const Triad::Pair c = arrays.c[index];
  arrays.a[index] = {b.first + 3 * c.first, b.second + 3 * c.second};
}

/// The best of five tries, on three arrays of `bytes` each.
template <class Executor>
double triad_bandwidth(const Device& device, std::size_t bytes, int passes) {
  const auto count = static_cast<uint32_t>(bytes / sizeof(Triad::Pair));
  Executor executor(device);
  const auto memory = executor.new_memory();
  const auto array = [&] { return memory->template allocate_zeros<Triad::Pair>(count); };
  const Triad arrays{array(), array(), array()};
  double best = 0;
  for (int attempt = 0; attempt < 5; ++attempt) {
    const Stopwatch watch;
    for (int pass = 0; pass < passes; ++pass) executor.template for_each<triad>(count, arrays);
    Triad::Pair awaited{};
    memory->copy(&awaited, arrays.a, 1);
    best = std::max(best, 3. * sizeof(Triad::Pair) * count * passes / watch.seconds());
  }
  return best;
}

double gpu_bandwidth(const Device& device, std::size_t bytes);

}  // namespace tercet
