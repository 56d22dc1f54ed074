#include "transport/listed_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <utility>

#include "core/errors.hpp"
#include "core/stopwatch.hpp"
#include "core/trace/scope.hpp"

namespace tercet::transport {
namespace {

/// Consecutive primaries, and what came of them. Their results do not depend on how they are split.
struct Block {
  struct Part {
    std::span<const Primary> primaries;
    std::vector<EventTally> events;
    Harvest harvest;
  };

  uint64_t number = 0;
  std::vector<Primary> primaries;
  double visits = 0;
  std::vector<Part> parts;
};

/// The size of a block: about 50 ms of a thread's work, or enough to keep a GPU busy.
struct BlockLimits {
  uint32_t primaries;  ///< and events
  double visits;
  double entries;  ///< records or cells
};

BlockLimits limits_for(const Settings& settings, const Device& device, bool stories) {
  if (device.gpu) return {1U << 20U, 1e9, stories ? 0x1p25 : 0x1p22};
  const double all = settings.events * visits_per_event(settings.gun.energy);
  return {1U << 14U, std::min(1e5, all / (8.0 * device.threads)), 0x1p17};
}

/// Cuts a feed into blocks, for any thread.
class Dealer {
 public:
  Dealer(const Feed& feed, uint32_t events, uint32_t most_primaries, bool splits_events)
      : feed_(&feed), events_(events), most_(most_primaries), splits_events_(splits_events) {}

  /// It has no primaries once the feed has none.
  Block deal(double visits) {
    const std::scoped_lock lock(mutex_);
    Block block;
    while (has_more()) {
      const Primary& next = event_[dealt_];
      if (!block.primaries.empty() && (splits_events_ || dealt_ == 0) &&
          (block.visits >= visits || block.primaries.size() >= most_ ||
           next.event - block.primaries.front().event >= most_)) {
        break;
      }
      block.primaries.push_back(next);
      block.visits += visits_per_event(next.energy);
      ++dealt_;
    }
    block.number = blocks_++;
    return block;
  }

 private:
  bool has_more() {
    while (dealt_ == event_.size() && next_event_ < events_) {
      event_.clear();
      dealt_ = 0;
      (*feed_)(next_event_++, event_);
    }
    return dealt_ < event_.size();
  }

  std::mutex mutex_;
  const Feed* feed_;
  uint32_t events_, most_;
  bool splits_events_;
  uint32_t next_event_ = 0;
  uint64_t blocks_ = 0;
  std::vector<Primary> event_;
  std::size_t dealt_ = 0;
};

/// Takes blocks from any thread, and passes them on in their order, one at a time.
class Collector {
 public:
  /// A thread waits if it is `lead` blocks ahead, which bounds the memory.
  Collector(uint64_t lead, std::function<void(const Block&)> take)
      : lead_(lead), take_(std::move(take)) {}

  /// Returns whether the run goes on.
  bool deliver(Block block) {
    std::unique_lock lock(mutex_);
    const uint64_t number = block.number;
    waiting_.emplace(number, std::move(block));
    // While one thread takes a block, the others find none under that number.
    while (const auto ready = waiting_.extract(next_)) {
      lock.unlock();
      take_(ready.mapped());
      lock.lock();
      ++next_;
      moved_.notify_all();
    }
    moved_.wait(lock, [&] { return failure_ || number < next_ + lead_; });
    return !failure_;
  }

  void fail(const std::exception_ptr& failure) {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = failure;
    moved_.notify_all();
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  uint64_t lead_;
  std::function<void(const Block&)> take_;
  std::mutex mutex_;
  std::condition_variable moved_;
  std::map<uint64_t, Block> waiting_;
  uint64_t next_ = 0;
  std::exception_ptr failure_;
};

/// Halves a list until its records fit. Returns how many records and cells it gave.
std::size_t follow(Tracer& tracer, std::span<const Primary> primaries,
                   std::vector<Block::Part>& parts, Tallies& tallies) {
  const Primary& first = primaries.front();
  std::vector<EventTally> events(primaries.back().event - first.event + 1);
  Harvest harvest = tracer.follow(primaries, first.event, events);
  if (harvest.fits) {
    tallies.add(std::exchange(harvest.tallies, {}));
    const std::size_t entries = harvest.starts.back() + harvest.cells.size();
    parts.push_back({primaries, std::move(events), std::move(harvest)});
    return entries;
  }
  if (primaries.size() == 1) {
    throw InputError(fmt::format(
        "the steps of a {:g} MeV {} in event {} do not fit in memory; use --hits cells, a longer "
        "--cut, or on the CPU fewer --threads",
        first.energy, name_of(first.particle), first.event));
  }
  const std::size_t half = primaries.size() / 2;
  const std::size_t entries = follow(tracer, primaries.first(half), parts, tallies);
  return entries + follow(tracer, primaries.subspan(half), parts, tallies);
}

void add_events(const Block::Part& part, std::span<EventTally> all) {
  for (std::size_t i = 0; i < part.events.size(); ++i) {
    const EventTally& more = part.events[i];
    EventTally& sum = all[part.primaries.front().event + i];
    sum.deposit += more.deposit;
    sum.escaped += more.escaped;
    sum.killed += more.killed;
    sum.positrons_lost += more.positrons_lost;
  }
}

}  // namespace

Results run_listed(const Model& model, const Settings& settings, const Device& device,
                   const Feed& feed, Recording recording, const HarvestSink& sink,
                   const Progress& progress) {
  const trace::Scope scope("transport");
  const Stopwatch clock;
  const bool traced = !recording.roles.empty();
  const auto threads = static_cast<unsigned>(device.gpu ? 1 : device.threads);
  // A thread holds its journal, and up to two blocks that wait for their turn.
  if (!device.gpu && recording.most_records == 0)
    recording.most_records = host_memory_bytes() / 4 / threads / sizeof(Record);
  const BlockLimits limits = limits_for(settings, device, recording.stories);
  Dealer dealer(feed, settings.events, limits.primaries, !traced || recording.stories);
  std::vector<EventTally> events(settings.events);
  Collector collector(threads, [&](const Block& block) {
    for (const Block::Part& part : block.parts) {
      add_events(part, events);
      if (traced) sink(part.primaries, part.harvest);
    }
    progress(block.primaries.back().event);
  });

  std::mutex mutex;
  Tallies tallies;
#pragma omp parallel num_threads(threads)
  try {
    Tracer tracer(model, settings, device, recording, std::min(settings.events, limits.primaries));
    Tallies own = tracer.follow({}).tallies;
    double visits = traced ? std::min(limits.visits, limits.entries / 4) : limits.visits;
    for (bool goes_on = true; goes_on;) {
      Block block = dealer.deal(visits);
      if (block.primaries.empty()) break;
      const auto entries = static_cast<double>(follow(tracer, block.primaries, block.parts, own));
      visits = std::min(limits.visits, block.visits * limits.entries / (entries + 1));
      goes_on = collector.deliver(std::move(block));
    }
    const std::scoped_lock lock(mutex);
    tallies.add(own);
  } catch (...) {
    collector.fail(std::current_exception());
  }
  collector.rethrow();
  const double seconds = clock.seconds();
  Results results = summarise(model, settings, std::move(events), tallies);
  results.seconds = seconds;
  results.has_exit_angles = false;
  return results;
}

}  // namespace tercet::transport
