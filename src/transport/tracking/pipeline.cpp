#include "transport/tracking/pipeline.hpp"

#include <algorithm>
#include <bit>

namespace tercet::transport {
namespace {

template <class T>
T* allocate_zeroed(Memory& memory, std::size_t count) {
  T* objects = memory.allocate<T>(count);
  memory.zero(objects, count);
  return objects;
}

template <class T>
std::vector<T> download(Memory& memory, const T* objects, std::size_t count) {
  std::vector<T> copy(count);
  memory.copy(copy.data(), objects, count);
  return copy;
}

Scorer make_scorer(Memory& memory, const Model& model, const Settings& settings, uint32_t window) {
  const DepthAxis depth = settings.depth.value_or(DepthAxis{});
  const auto labels = static_cast<uint32_t>(model.labels.size());
  return {
      .quanta_per_mev = quanta_per_mev(settings),
      .event_mask = window - 1,
      .labels = labels,
      .depth = depth,
      .bins_per_mm = static_cast<float>(depth.bins / (depth.high - depth.low)),
      .events = memory.allocate<EventTally>(window),
      .by_label = allocate_zeroed<int64_t>(memory, std::size_t{batch_count} * labels),
      .by_depth = allocate_zeroed<int64_t>(memory, std::size_t{batch_count} * depth.slots()),
      .kills = allocate_zeroed<KillTally>(memory, std::size_t{fault_count} * labels),
  };
}

UniformField make_field(const Settings& settings) {
  UniformField field{.tesla = static_cast<float>(norm(settings.field)),
                     .max_substeps = settings.max_substeps};
  if (field.tesla < 1e-20F) {
    field.tesla = 0;
  } else {
    field.axis = normalized(settings.field).as<float>();
  }
  return field;
}

}  // namespace

double visits_per_event(const Gun& gun) { return 4 + 4 * gun.energy; }

Pipeline::Pipeline(Memory& memory, const Model& model, const Settings& settings,
                   uint32_t event_window)
    : memory_(&memory) {
  const std::size_t size = settings.queue_size;
  work_ = {
      .world = {model.geometry.navigator(memory), model.physics.tables(memory),
                make_field(settings),
                static_cast<float>(norm(model.geometry.world_bounds().size())),
                make_source(settings),
                make_scorer(memory, model, settings, std::bit_ceil(event_window))},
      .schedule = memory.allocate<Schedule>(1),
      .buffers = memory.allocate<Track>(4 * size),
      .actions = memory.allocate<Action>(size),
      .lists = memory.allocate<uint32_t>(list_count * size),
      .queue_size = settings.queue_size,
      .steps_per_visit = settings.steps_per_visit,
  };
  schedule_.queue_size = settings.queue_size;
  schedule_.feed_rate =
      static_cast<float>(static_cast<double>(size) / 4 / visits_per_event(settings.gun));
}

void Pipeline::run(uint32_t first, std::span<EventTally> events,
                   const std::function<void()>& advance,
                   const std::function<void(uint32_t)>& launched) {
  const Scorer& scorer = work_.world.scorer;
  memory_->zero(scorer.events, std::size_t{scorer.event_mask} + 1);
  schedule_.next_event = first;
  schedule_.end_event = first + static_cast<uint32_t>(events.size());
  // The queues start empty, and a rate that was right for full ones would overshoot.
  if (schedule_.rounds > 0) schedule_.feed_rate /= 2;
  memory_->copy(work_.schedule, &schedule_, 1);

  while (schedule_.next_event < schedule_.end_event || schedule_.tracks() > 0) {
    const uint32_t started = schedule_.next_event;
    advance();
    memory_->copy(&schedule_, work_.schedule, 1);
    launched(schedule_.next_event - started);
    if (schedule_.paused() || (has_parked() && schedule_.tracks() <= work_.queue_size / 4))
      rebalance();
  }

  const std::size_t start = first & scorer.event_mask;
  const std::size_t before_wrap = std::min(events.size(), scorer.event_mask + 1 - start);
  memory_->copy(events.data(), scorer.events + start, before_wrap);
  memory_->copy(events.data() + before_wrap, scorer.events, events.size() - before_wrap);
}

bool Pipeline::has_parked() const {
  return std::ranges::any_of(parked_, [](const auto& tracks) { return !tracks.empty(); });
}

/// Brings the queues to three quarters full, by parking tracks on the host or taking them back.
void Pipeline::rebalance() {
  const Track* from = work_.buffer(schedule_.side);
  Track* to = work_.buffer(schedule_.side ^ 1U);
  const uint32_t goal = work_.queue_size - work_.queue_size / 4;
  uint32_t room = goal;
  uint32_t spare = goal - std::min(goal, schedule_.tracks());
  const Schedule before = schedule_;
  uint32_t end = 0;
  for (uint32_t particle = 0; particle < particle_count; ++particle) {
    const Slice queue = before.queue(particle);
    std::vector<Track>& parked = parked_[particle];
    const uint32_t kept = std::min(queue.count, room);
    const auto returned = static_cast<uint32_t>(std::min<std::size_t>(parked.size(), spare));
    const std::size_t staying = parked.size() - returned;
    memory_->copy(to + end, from + queue.first, kept);
    memory_->copy(to + end + kept, parked.data() + staying, returned);
    parked.resize(staying + queue.count - kept);
    memory_->copy(parked.data() + staying, from + queue.first + kept, queue.count - kept);
    parked_total_ += queue.count - kept;
    room -= kept;
    spare -= returned;
    schedule_.queue_end[particle] = end += kept + returned;
  }
  schedule_.side ^= 1U;
  schedule_.hold_primaries = has_parked() ? 1 : 0;
  if (before.paused() && before.hold_primaries == 0) schedule_.feed_rate /= 2;
  memory_->copy(work_.schedule, &schedule_, 1);
}

void Pipeline::add_to(Tallies& tallies) {
  const Scorer& scorer = work_.world.scorer;
  tallies.add({
      .by_label = download(*memory_, scorer.by_label, std::size_t{batch_count} * scorer.labels),
      .by_depth =
          download(*memory_, scorer.by_depth, std::size_t{batch_count} * scorer.depth.slots()),
      .kills = download(*memory_, scorer.kills, std::size_t{fault_count} * scorer.labels),
      .effort = {schedule_.charged_steps, schedule_.photon_steps, schedule_.rounds, parked_total_},
  });
}

}  // namespace tercet::transport
