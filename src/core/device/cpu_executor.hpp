#pragma once

#include <omp.h>

#include <functional>
#include <memory>
#include <numeric>
#include <vector>

#include "core/device/cooperation.hpp"
#include "core/device/courier.hpp"
#include "core/device/device.hpp"
#include "core/device/memory.hpp"
#include "core/trace/scope.hpp"

namespace tercet {

/// Runs stages on OpenMP threads. A stage is a host-and-device function of some arguments and an
/// index. GpuExecutor has the same interface, so a list of stages is written once for both.
class CpuExecutor {
 public:
  explicit CpuExecutor(const Device& device, LaunchShape /*shape*/ = {})
      : threads_(device.threads) {}

  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] static std::unique_ptr<Memory> new_memory() {
    return std::make_unique<HostMemory>();
  }
  /// For a comm::Halo. The CPU needs none.
  [[nodiscard]] static std::unique_ptr<Courier> new_courier() { return nullptr; }

  /// Every thread calls `share`, which divides a loop with `omp for nowait`, if it is `worth` it.
  template <class Share>
  void in_parallel(const char* name, bool worth, Share share) const {
    const trace::Kernel whole(name);
#pragma omp parallel num_threads(threads_) if (worth)
    {
      const trace::Kernel part(omp_get_thread_num() == 0 ? nullptr : name);
      share();
    }
  }

  /// `Stage(args...)`, on one thread.
  template <auto Stage, class... Args>
  void once(const Args&... args) {
    const trace::Kernel scope(trace::kernel_name<Stage>());
    Stage(args...);
  }

  /// `Stage(args..., index)` for each index below `count`.
  template <auto Stage, class... Args>
  void for_each(uint32_t count, const Args&... args) {
    if (count == 0) return;
    in_parallel(trace::kernel_name<Stage>(), count >= least_shared, [&, count] {
#pragma omp for schedule(static) nowait
      for (uint32_t index = 0; index < count; ++index) call<Stage>(args..., index);
    });
  }

  /// `Stage(args..., team, index)`, for items of work that are too long for one GPU thread.
  template <auto Stage, class... Args>
  void for_each_team(uint32_t count, const Args&... args) {
    if (count == 0) return;
    in_parallel(trace::kernel_name<Stage>(), count > 1, [&, count] {
#pragma omp for schedule(guided) nowait
      for (uint32_t index = 0; index < count; ++index) call<Stage>(args..., Team{}, index);
    });
  }

  /// `Finish(args..., total)`, with the sum of `Stage(args..., index)`, a structure of doubles.
  /// The order of the sum depends on nothing but `count`.
  template <auto Stage, auto Finish, class... Args>
  void sum(uint32_t count, const Args&... args) {
    using Sum = Summand<decltype(Stage(args..., count))>;
    std::vector<Sum> parts((count + block - 1) / block);
    in_parallel(trace::kernel_name<Stage>(), count >= least_shared, [&, count] {
#pragma omp for schedule(static) nowait
      for (uint32_t first = 0; first < count; first += block) {
        Sum part;
        const uint32_t end = std::min(count, first + block);
        for (uint32_t index = first; index < end; ++index) part.add(call<Stage>(args..., index));
        parts[first / block] = part;
      }
    });
    Sum all;
    for (const Sum& part : parts) all.add(part.total());
    Finish(args..., all.total());
  }

  /// `starts[k]` becomes the sum of the `counts` before k.
  static void prefix_sum(const uint32_t* counts, uint32_t* starts, uint32_t count) {
    std::exclusive_scan(counts, counts + count, starts, 0U);
  }

  /// The stages run only if a flag in the executor's memory is set. They must leave it alone.
  static void when(const uint32_t* flag, const std::function<void()>& stages) {
    if (*flag != 0) stages();
  }

  /// Two lists of stages that may run at the same time.
  static void side_by_side(const std::function<void()>& urgent,
                           const std::function<void()>& other) {
    urgent();
    other();
  }

  /// Stages that are the same whenever `key` is, until `forget`. A GPU replays them as a graph.
  static void repeat(uint32_t /*key*/, const std::function<void()>& stages) { stages(); }
  /// Likewise, again and again until they clear a flag in the executor's memory. A GPU loops with
  /// no word from the host. They count their `turns` there too. In a trace each is a step, for
  /// which `each_turn` is called.
  static void repeat_while(uint32_t /*key*/, const uint32_t* flag, const uint64_t* turns,
                           const std::function<void()>& stages,
                           const std::function<void()>& each_turn) {
    while (*flag != 0) {
      const trace::Step step("step", *turns + 1);
      stages();
      each_turn();
    }
  }
  void forget() {}

  /// A value in the executor's memory, or `otherwise` if reading it would mean waiting.
  template <class T>
  static T peek(const T* value, T /*otherwise*/) {
    return *value;
  }

  /// Has `stages` fill an array, which can then be read without holding up later stages.
  static ExportReader export_array(std::size_t size, const std::function<void(double*)>& stages) {
    const auto memory = std::make_shared<HostMemory>();
    auto* array = memory->allocate<double>(size);
    stages(array);
    return [memory, array](void* to, std::size_t first, std::size_t count) {
      memory->copy(static_cast<double*>(to), array + first, count);
    };
  }

 private:
  /// With all that it calls inlined, as on a GPU.
  template <auto Stage, class... Args>
  [[gnu::flatten]] static auto call(const Args&... args) {
    return Stage(args...);
  }

  static constexpr uint32_t block = 256;
  /// Fewer items than this are not worth waking the other threads for.
  static constexpr uint32_t least_shared = 1024;
  int threads_;
};

}  // namespace tercet
