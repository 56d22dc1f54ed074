#include "transport/tracking/pipeline.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/trace/scope.hpp"

namespace tercet::transport {
namespace {

Scorer make_scorer(Memory& memory, const Model& model, const Settings& settings, uint32_t window) {
  if (window == 0) return {};
  window = std::bit_ceil(window);
  const DepthAxis depth = settings.depth.value_or(DepthAxis{});
  const auto labels = static_cast<uint32_t>(model.labels.size());
  return {
      .quanta_per_mev = quanta_per_mev(settings),
      .event_mask = window - 1,
      .labels = labels,
      .depth = depth,
      .bins_per_mm = static_cast<float>(depth.bins / (depth.high - depth.low)),
      .events = memory.allocate<EventTally>(window),
      .by_label = memory.allocate_zeros<int64_t>(std::size_t{batch_count} * labels),
      .by_depth = memory.allocate_zeros<int64_t>(std::size_t{batch_count} * depth.slots()),
      .kills = memory.allocate_zeros<KillTally>(std::size_t{fault_count} * labels),
  };
}

UniformField make_field(const Settings& settings) {
  UniformField field{.max_substeps = settings.max_substeps};
  if (motion_for(settings) == Motion::curved) {
    field.axis = normalized(settings.field).as<float>();
    field.tesla = static_cast<float>(norm(settings.field));
  }
  return field;
}

}  // namespace

double visits_per_event(double energy) { return 4 + 4 * energy; }

Pipeline::Pipeline(Backend& backend, const Model& model, const Settings& settings,
                   uint32_t event_window, bool traced)
    : backend_(&backend), memory_(backend.new_memory()) {
  const trace::Scope scope("allocate and upload");
  Memory& memory = *memory_;
  const std::size_t size = settings.queue_size;
  work_ = {
      .world = {model.geometry.navigator(memory), model.physics.tables(memory),
                settings.woodcock ? model.envelopes.view(memory) : WoodcockView{},
                make_field(settings), settings.maps ? settings.maps->view(memory) : FieldsView{},
                static_cast<float>(norm(model.geometry.world_bounds().size())),
                make_source(settings), make_scorer(memory, model, settings, event_window)},
      .schedule = memory.allocate<Schedule>(1),
      .census = memory.allocate_zeros<Census>(1),
      .buffers = memory.allocate<Track>(4 * size),
      .needs = memory.allocate<Need>(2 * size),
      .list = memory.allocate<uint32_t>(size),
      .queue_size = settings.queue_size,
      .steps_per_visit = settings.steps_per_visit,
      .order = settings.track_order,
      .inherit_places = settings.measures.inherit_places,
      .trails = traced ? memory.allocate<Trail>(4 * size) : nullptr,
  };
  backend.prepare(work_);
  schedule_.queue_size = settings.queue_size;
  expect(settings.gun.energy);
}

void Pipeline::redirect(const Primary* list, const Journal& journal) {
  work_.world.source.list = list;
  work_.journal = journal;
  backend_->prepare(work_);
}

void Pipeline::expect(double energy) {
  schedule_.feed_rate = static_cast<float>(work_.queue_size / 2.0 / visits_per_event(energy));
}

void Pipeline::run(uint32_t first, uint32_t count, const std::function<void(uint32_t)>& launched) {
  const Scorer& scorer = work_.world.scorer;
  if (scorer.events != nullptr) memory_->zero(scorer.events, std::size_t{scorer.event_mask} + 1);
  const uint32_t rounds = backend_->rounds();
  schedule_.next_event = first;
  schedule_.end_event = first + count;
  memory_->copy(work_.schedule, &schedule_, 1);

  while (schedule_.next_event < schedule_.end_event || schedule_.slots > 0 || !parked_.empty()) {
    const trace::Step step(rounds == 1 ? "round" : "rounds", rounds_begun_ + 1,
                           rounds_begun_ + rounds);
    rounds_begun_ += rounds;
    const Schedule before = schedule_;
    backend_->advance();
    memory_->copy(&schedule_, work_.schedule, 1);
    report(before);
    launched(schedule_.next_event - before.next_event);
    if (schedule_.paused() || (!parked_.empty() && schedule_.slots <= work_.queue_size / 4))
      rebalance();
  }
  // The next run starts with empty queues, and a rate that was right for full ones would overshoot.
  schedule_.feed_rate /= 2;
}

void Pipeline::launch_no_more() {
  if (schedule_.end_event == schedule_.next_event) return;
  schedule_.end_event = schedule_.next_event;
  memory_->copy(work_.schedule, &schedule_, 1);
}

void Pipeline::read_events(uint32_t first, std::span<EventTally> events) {
  const Scorer& scorer = work_.world.scorer;
  const std::size_t start = first & scorer.event_mask;
  const std::size_t before_wrap = std::min(events.size(), scorer.event_mask + 1 - start);
  memory_->copy(events.data(), scorer.events + start, before_wrap);
  memory_->copy(events.data() + before_wrap, scorer.events, events.size() - before_wrap);
}

void Pipeline::report(const Schedule& before) const {
  constexpr std::array<const char*, particle_count> names{"live positrons", "live electrons",
                                                          "live photons"};
  for (uint32_t particle = 0; particle < particle_count; ++particle)
    trace::count(names.at(particle), schedule_.live[particle]);
  trace::count("queue fill, %", 100. * schedule_.slots / schedule_.queue_size);
  trace::count("parked tracks", static_cast<double>(parked_.size()));
  trace::worked("event", schedule_.next_event - before.next_event);
  const int64_t tracks =
      schedule_.jobs_done - before.jobs_done + schedule_.tracks_made - before.tracks_made;
  trace::moved(stages::interact, static_cast<double>(tracks) * sizeof(Track));
}

/// Brings the queue to three quarters full, by parking tracks on the host or taking them back.
void Pipeline::rebalance() {
  const trace::Scope scope("park tracks");
  Track* tracks = work_.buffer(schedule_.jobs.side);
  const bool traced = work_.trails != nullptr;
  const uint32_t goal = work_.queue_size - work_.queue_size / 4;
  if (schedule_.paused()) {
    const auto excess = memory_->fetch(tracks + goal, schedule_.slots - goal);
    const auto needs = memory_->fetch(work_.needs + goal, excess.size());
    const auto trails = traced
                            ? memory_->fetch(&work_.trail(schedule_.jobs.side, goal), excess.size())
                            : std::vector<Trail>{};
    for (std::size_t k = 0; k < excess.size(); ++k) {
      if (needs[k] == no_need) continue;
      parked_.push_back(excess[k]);
      parked_needs_.push_back(needs[k]);
      if (traced) parked_trails_.push_back(trails[k]);
      ++parked_total_;
    }
    schedule_.slots = goal;
    if (schedule_.hold_primaries == 0) schedule_.feed_rate /= 2;
  } else {
    const std::size_t returned = std::min<std::size_t>(parked_.size(), goal - schedule_.slots);
    const std::size_t staying = parked_.size() - returned;
    memory_->copy(tracks + schedule_.slots, parked_.data() + staying, returned);
    memory_->copy(work_.needs + schedule_.slots, parked_needs_.data() + staying, returned);
    if (traced) {
      memory_->copy(&work_.trail(schedule_.jobs.side, schedule_.slots),
                    parked_trails_.data() + staying, returned);
      parked_trails_.resize(staying);
    }
    parked_.resize(staying);
    parked_needs_.resize(staying);
    schedule_.slots += static_cast<uint32_t>(returned);
  }
  schedule_.hold_primaries = parked_.empty() ? 0 : 1;
  memory_->copy(work_.schedule, &schedule_, 1);
}

Tallies Pipeline::take_tallies() {
  const Scorer& scorer = work_.world.scorer;
  const auto take = [&](auto* sums, std::size_t count) {
    auto copy = memory_->fetch(sums, scorer.events != nullptr ? count : 0);
    memory_->zero(sums, copy.size());
    return copy;
  };
  return {.by_label = take(scorer.by_label, std::size_t{batch_count} * scorer.labels),
          .by_depth = take(scorer.by_depth, std::size_t{batch_count} * scorer.depth.slots()),
          .kills = take(scorer.kills, std::size_t{fault_count} * scorer.labels),
          .effort = {std::exchange(schedule_.charged_steps, 0),
                     std::exchange(schedule_.photon_steps, 0), std::exchange(schedule_.rounds, 0),
                     std::exchange(parked_total_, 0)}};
}

}  // namespace tercet::transport
