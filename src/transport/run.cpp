#include "transport/run.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <utility>

#include "core/stopwatch.hpp"
#include "core/trace/scope.hpp"
#include "transport/tracking/pipeline.hpp"

namespace tercet::transport {
namespace {

/// The events that a GPU or a thread takes at a time. A thread takes about 20 ms of work, and less
/// if there is little to share.
uint32_t block_size(const Settings& settings, const Device& device) {
  if (device.gpu) return std::min(settings.events, 1U << 22U);
  const double fair_share = settings.events / (8.0 * device.threads);
  return static_cast<uint32_t>(
      std::max(1.0, std::min(5e4 / visits_per_event(settings.gun.energy), fair_share)));
}

/// Each thread has a pipeline of its own, small enough to stay in its cache.
Tallies fire_gun(const Model& model, const Settings& settings, const Device& device,
                 std::span<EventTally> events, const Progress& progress) {
  const uint32_t block = block_size(settings, device);
  std::atomic<uint64_t> claimed = 0;
  std::atomic<uint64_t> started = 0;
  std::mutex mutex;
  Tallies tallies;
  std::exception_ptr failure;
#pragma omp parallel num_threads(device.gpu ? 1 : device.threads)
  try {
    const auto backend = backend_for(model, settings, device, false);
    Pipeline pipeline(*backend, model, settings, block);
    const auto report = [&](uint64_t more) {
      started += more;
      if (omp_get_thread_num() == 0) progress(started);
    };
    for (uint64_t first = 0; (first = claimed.fetch_add(block)) < events.size();) {
      const auto mine = events.subspan(first, std::min<uint64_t>(block, events.size() - first));
      pipeline.run(static_cast<uint32_t>(first), static_cast<uint32_t>(mine.size()),
                   [&](uint32_t more) {
                     if (device.gpu) report(more);
                   });
      pipeline.read_events(static_cast<uint32_t>(first), mine);
      if (!device.gpu) report(mine.size());
    }
    const std::scoped_lock lock(mutex);
    tallies.add(pipeline.take_tallies());
  } catch (...) {
    claimed = events.size();
    const std::scoped_lock lock(mutex);
    failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
  return tallies;
}

}  // namespace

Results run(const Model& model, const Settings& settings, const Device& device,
            const Progress& progress) {
  const Settings chosen = complete(settings, model, device);
  const trace::Scope scope("transport");
  const Stopwatch clock;
  std::vector<EventTally> events(chosen.events);
  const Tallies tallies = fire_gun(model, chosen, device, events, progress);
  const double seconds = clock.seconds();
  Results results = summarise(model, chosen, std::move(events), tallies);
  results.seconds = seconds;
  return results;
}

}  // namespace tercet::transport
