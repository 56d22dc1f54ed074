// Tracks advance in rounds, which are the same on the CPU and the GPU:
//   order     the tracks that need steps are listed in the track order
//   step      each of them takes steps until it needs an action or ends
//   sort      the tracks are listed by the action they need
//   plan      the lists' lengths fix where every product goes, and how many primaries fit
//   interact  each action writes its products to their slots in the other buffer
// No action has more than two products, so buffers of twice the queue size cannot overflow.
#pragma once

#include "transport/tracking/order.hpp"
#include "transport/tracking/traced.hpp"

namespace tercet::transport {

/// The interact stage's jobs, numbered in the order of Action, and the slots of their products.
struct JobPlan {
  std::array<uint32_t, job_kinds> end;
  std::array<std::array<uint32_t, 2>, job_kinds> first_slot;
  std::array<uint32_t, job_kinds> slot_stride;
  uint32_t first_launched;
  uint32_t side;  ///< which buffer holds the queue, and so takes the products
};

/// The state of the queue. It stays on the device; the host looks in now and then.
struct Schedule {
  uint32_t queue_size;  ///< rounds pause while more slots than this are in use
  uint32_t slots;       ///< in use, if only by a track that ended at birth
  std::array<uint32_t, particle_count> stepping;  ///< tracks listed for this round's steps
  std::array<uint32_t, particle_count> live;      ///< as the last round's jobs left them
  std::array<uint32_t, 2> handed_out;             ///< of charged tracks and of photons
  JobPlan jobs;

  uint32_t next_event, end_event;
  uint32_t hold_primaries;  ///< set while tracks are waiting on the host
  float feed_rate;          ///< primaries per round
  float feed_credit;
  uint32_t last_live;

  int64_t charged_steps, photon_steps, rounds;
  int64_t jobs_done, tracks_made;

  [[nodiscard]] TERCET_INLINE bool paused() const { return slots > queue_size; }
  [[nodiscard]] TERCET_INLINE uint32_t active_slots() const { return paused() ? 0 : slots; }

  /// What one step kernel takes in this round: a part of the list, or with no order every slot.
  [[nodiscard]] TERCET_INLINE Slice to_step(TrackOrder order, bool photons) const {
    if (order == TrackOrder::none) return {0, active_slots()};
    const uint32_t charged = stepping[0] + stepping[1];
    return photons ? Slice{charged, stepping[2]} : Slice{0, charged};
  }
};

/// For the round's two counting sorts, by Need.
struct Census {
  std::array<uint32_t, need_count> counts, listed;
};

/// The needs that a sort lists: before the steps, or before the interactions.
TERCET_INLINE constexpr Slice needs_to_sort(bool for_steps) {
  return for_steps ? Slice{first_class, need_count - first_class} : Slice{0, list_count};
}

/// Everything that a round touches.
struct Workspace {
  World world;
  Schedule* schedule;
  Census* census;
  Track* buffers;  ///< two, of `2 * queue_size` each
  Need* needs;     ///< by slot
  uint32_t* list;  ///< slots, as the last sort left them
  uint32_t queue_size;
  uint32_t steps_per_visit;  ///< after which a track waits for the next round
  TrackOrder order;
  bool inherit_places;
  Trail* trails;  ///< as `buffers`; null unless the run is traced
  Journal journal;

  [[nodiscard]] TERCET_INLINE Track* buffer(uint32_t side) const {
    return buffers + std::size_t{2} * queue_size * side;
  }
  [[nodiscard]] TERCET_INLINE Trail& trail(uint32_t side, uint32_t slot) const {
    return trails[std::size_t{2} * queue_size * side + slot];
  }

  template <Motion Kind, Repertoire R, bool Traced>
  TERCET_INLINE Action take_step(Track& track, Trail& trail) const {
    if constexpr (Traced) {
      return traced_step<Kind, R>(world, journal, track, trail);
    } else {
      return step<Kind, R>(world, track);
    }
  }
};

TERCET_INLINE uint32_t count_stepping(const uint32_t* counts, uint32_t particle) {
  const uint32_t* own = counts + first_class_of(static_cast<Particle>(particle));
  uint32_t sum = 0;
  for (uint32_t k = 0; k < classes_per_particle; ++k) sum += own[k];
  return sum;
}

/// How many primaries to add to `live` tracks. A shower peaks dozens of rounds after its launch,
/// so the rate is steered gently, towards a queue that will be half full 20 rounds from now.
TERCET_INLINE uint32_t feed(Schedule& s, uint32_t live) {
  const float growth = log(static_cast<float>(live + 1) / static_cast<float>(s.last_live + 1));
  s.last_live = live;
  if (s.hold_primaries != 0 || s.next_event == s.end_event) return 0;
  const auto size = static_cast<float>(s.queue_size);
  const float shortfall =
      clamped(log(0.5F * size / static_cast<float>(live + 1)) - 20 * growth, -1.5F, 3.F);
  s.feed_rate = clamped(s.feed_rate * (1 + 0.01F * shortfall), 1e-4F, size);
  s.feed_credit = lesser(s.feed_credit + s.feed_rate, 2 * s.feed_rate + 1);
  const uint32_t ceiling = s.queue_size - s.queue_size / 4;
  const uint32_t room = live < ceiling ? ceiling - live : 0;
  const uint32_t wanted = greater(static_cast<uint32_t>(s.feed_credit), live == 0 ? 1U : 0U);
  const uint32_t count = lesser(lesser(wanted, room), s.end_event - s.next_event);
  s.feed_credit = greater(s.feed_credit - static_cast<float>(count), 0.F);
  return count;
}

TERCET_INLINE uint32_t products_of(uint32_t kind) {
  return yield_of(static_cast<Action>(kind), Particle::none).second == Particle::none ? 1 : 2;
}

/// `counts` are by Action. The census has to be cleared afterwards.
TERCET_INLINE void plan(Schedule& s, const uint32_t* counts, TrackOrder order, Particle primary) {
  s.handed_out = {};
  if (s.paused()) {
    s.jobs.end = {};
    return;
  }
  uint32_t live = 0;
  for (uint32_t kind = 0; kind < list_count; ++kind) live += products_of(kind) * counts[kind];
  const uint32_t primaries = feed(s, live);
  s.jobs.first_launched = s.next_event;
  s.next_event += primaries;
  if (s.slots > 0) ++s.rounds;

  // Tracks of one origin and type lie together, unless there is to be no order at all.
  uint32_t job = 0;
  uint32_t slot = 0;
  std::array<uint32_t, particle_count + 1> made{};
  for (uint32_t kind = 0; kind < job_kinds; ++kind) {
    const uint32_t count = kind < list_count ? counts[kind] : primaries;
    s.jobs.end[kind] = job += count;
    s.jobs.first_slot[kind] = {slot, slot + (order == TrackOrder::none ? 1 : count)};
    s.jobs.slot_stride[kind] = order == TrackOrder::none ? products_of(kind) : 1;
    slot += products_of(kind) * count;
    const Yield yield = yield_of(static_cast<Action>(kind), primary);
    made[static_cast<uint32_t>(yield.first)] += count;
    made[static_cast<uint32_t>(yield.second)] += count;
  }
  s.live = {made[0], made[1], made[2]};
  s.slots = slot;
  s.jobs.side ^= 1U;
  s.jobs_done += job;
}

inline constexpr uint32_t no_slot = ~0U;

/// The slots for a job's products, and whether they have just come of an interaction.
struct Delivery {
  uint32_t first = no_slot, second = no_slot;
  bool newborn = false;
};

/// Job number `job` of the interact stage, as far as making its products.
template <Repertoire R, bool Traced>
TERCET_INLINE Delivery do_job(const Workspace& work, const JobPlan& jobs, uint32_t job,
                              Track* first, Track* second) {
  uint32_t kind = 0;
  while (job >= jobs.end[kind]) ++kind;
  const uint32_t i = kind == 0 ? job : job - jobs.end[kind - 1];
  const uint32_t offset = i * jobs.slot_stride[kind];
  Delivery delivery{jobs.first_slot[kind][0] + offset};
  if (kind == list_count) {
    const uint32_t number = jobs.first_launched + i;
    *first = work.world.source.primary<R>(work.world.navigator, number);
    if constexpr (Traced) {
      work.trail(jobs.side, delivery.first) =
          work.journal.launch(*first, work.world.source.list[number].time, number);
    }
    return delivery;
  }
  const Track track = work.buffer(jobs.side ^ 1U)[work.list[job]];
  [[maybe_unused]] std::array<Trail, 2> trails;
  if constexpr (Traced) trails[0] = work.trail(jobs.side ^ 1U, work.list[job]);
  const auto action = static_cast<Action>(kind);
  if (action == resume_action(track.particle)) {
    *first = track;
  } else {
    interact(work.world, action, track, first, second);
    delivery.newborn = true;
    const bool both = products_of(kind) == 2;
    if (both) delivery.second = jobs.first_slot[kind][1] + offset;
    if (both && !work.inherit_places) relocate<R>(work.world.navigator, *second);
    if constexpr (Traced) {
      trace_interaction(work.world, work.journal, action, track, *first, both ? second : nullptr,
                        trails);
      if (both) work.trail(jobs.side, delivery.second) = trails[1];
    }
  }
  if constexpr (Traced) work.trail(jobs.side, delivery.first) = trails[0];
  return delivery;
}

/// What one of a job's products needs in the next round. A traced track takes no step at birth.
template <Repertoire R>
TERCET_INLINE Need deliver(const Workspace& work, Track& track, bool newborn, StepCounts& counts) {
  const Action action = newborn ? step_at_birth<R>(work.world, track, counts) : Action::step;
  return action == Action::step ? step_class(work.world, work.order, track)
                                : static_cast<Need>(action);
}

}  // namespace tercet::transport
