// Tracks advance in rounds, which are the same on the CPU and the GPU:
//   step      each track in the queues takes steps until it needs an action or ends
//   sort      the tracks are listed by the action they need
//   plan      the lists' lengths fix where every product goes, and how many primaries fit
//   interact  each action writes its products straight to their queues, in the other buffer
// No action has more than two products, so buffers of twice the queue size cannot overflow.
#pragma once

#include "transport/tracking/interact.hpp"

namespace tercet::transport {

/// The state of the queues. It stays on the device; the host looks in now and then.
struct Schedule {
  uint32_t queue_size;  ///< rounds pause while there are more tracks than this
  uint32_t side;        ///< which buffer holds the queues
  std::array<uint32_t, particle_count> queue_end;  ///< they follow each other in the buffer
  std::array<uint32_t, 2> handed_out;              ///< of charged tracks and of photons
  std::array<uint32_t, list_count> listed;
  std::array<uint32_t, job_kinds> job_end;  ///< jobs are numbered in the order of Action
  std::array<std::array<uint32_t, 2>, job_kinds> first_slot;  ///< of each action's products

  uint32_t first_launched, next_event, end_event;
  uint32_t hold_primaries;  ///< set while tracks are waiting on the host
  float feed_rate;          ///< primaries per round
  float feed_credit;

  int64_t charged_steps, photon_steps, rounds;

  [[nodiscard]] TERCET_INLINE uint32_t tracks() const { return queue_end[particle_count - 1]; }
  [[nodiscard]] TERCET_INLINE bool paused() const { return tracks() > queue_size; }

  [[nodiscard]] TERCET_INLINE Slice queue(uint32_t particle) const {
    const uint32_t first = particle == 0 ? 0 : queue_end[particle - 1];
    return {first, queue_end[particle] - first};
  }
  /// The tracks that one step kernel takes in this round.
  [[nodiscard]] TERCET_INLINE Slice to_step(bool photons) const {
    if (paused()) return {};
    const Slice photon_queue = queue(static_cast<uint32_t>(Particle::photon));
    return photons ? photon_queue : Slice{0, photon_queue.first};
  }
};

/// Everything that a round touches.
struct Workspace {
  World world;
  Schedule* schedule;
  Track* buffers;   ///< two, of `2 * queue_size` each
  Action* actions;  ///< what each track in the queues needs
  uint32_t* lists;  ///< `list_count`, of `queue_size` each
  uint32_t queue_size;
  uint32_t steps_per_visit;  ///< after which a track waits for the next round

  [[nodiscard]] TERCET_INLINE Track* buffer(uint32_t side) const {
    return buffers + std::size_t{2} * queue_size * side;
  }
  [[nodiscard]] TERCET_INLINE uint32_t* list(uint32_t action) const {
    return lists + std::size_t{queue_size} * action;
  }
};

/// How many primaries to add to `live` tracks. A shower peaks dozens of rounds after its launch,
/// so the rate is steered gently, towards queues that are half full.
TERCET_INLINE uint32_t feed(Schedule& s, uint32_t live) {
  if (s.hold_primaries != 0 || s.next_event == s.end_event) return 0;
  const auto size = static_cast<float>(s.queue_size);
  const float shortfall = clamped(log(0.5F * size / static_cast<float>(live + 1)), -1.5F, 3.F);
  s.feed_rate = clamped(s.feed_rate * (1 + 0.01F * shortfall), 1e-4F, size);
  s.feed_credit = lesser(s.feed_credit + s.feed_rate, 2 * s.feed_rate + 1);
  const uint32_t ceiling = s.queue_size - s.queue_size / 4;
  const uint32_t room = live < ceiling ? ceiling - live : 0;
  const uint32_t wanted = greater(static_cast<uint32_t>(s.feed_credit), live == 0 ? 1U : 0U);
  const uint32_t count = lesser(lesser(wanted, room), s.end_event - s.next_event);
  s.feed_credit = greater(s.feed_credit - static_cast<float>(count), 0.F);
  return count;
}

TERCET_INLINE void plan(Schedule& s, Particle primary) {
  s.handed_out = {};
  if (s.paused()) {
    s.job_end = {};
    return;
  }
  std::array<uint32_t, job_kinds> jobs{};
  uint32_t live = 0;
  for (uint32_t a = 0; a < list_count; ++a) {
    jobs[a] = s.listed[a];
    live +=
        yield_of(static_cast<Action>(a), primary).second == Particle::none ? jobs[a] : 2 * jobs[a];
  }
  jobs[list_count] = feed(s, live);
  s.first_launched = s.next_event;
  s.next_event += jobs[list_count];
  s.listed = {};
  if (s.tracks() > 0) ++s.rounds;

  uint32_t job = 0;
  for (uint32_t a = 0; a < job_kinds; ++a) s.job_end[a] = job += jobs[a];
  // Within a queue, tracks of one origin are together, and tend to take the same branches.
  uint32_t slot = 0;
  for (uint32_t particle = 0; particle < particle_count; ++particle) {
    for (uint32_t a = 0; a < job_kinds; ++a) {
      const Yield yield = yield_of(static_cast<Action>(a), primary);
      for (uint32_t k = 0; k < 2; ++k) {
        if (static_cast<uint32_t>(k == 0 ? yield.first : yield.second) != particle) continue;
        s.first_slot[a][k] = slot;
        slot += jobs[a];
      }
    }
    s.queue_end[particle] = slot;
  }
  s.side ^= 1U;
}

/// Job number `job` of the interact stage.
TERCET_INLINE void do_job(const Workspace& work, uint32_t job) {
  const Schedule& s = *work.schedule;
  uint32_t kind = 0;
  while (job >= s.job_end[kind]) ++kind;
  const uint32_t i = kind == 0 ? job : job - s.job_end[kind - 1];
  Track* products = work.buffer(s.side) + i;
  if (kind == list_count) {
    products[s.first_slot[kind][0]] =
        work.world.source.primary(work.world.navigator, s.first_launched + i);
  } else {
    interact(work.world, static_cast<Action>(kind), work.buffer(s.side ^ 1U)[work.list(kind)[i]],
             products + s.first_slot[kind][0], products + s.first_slot[kind][1]);
  }
}

}  // namespace tercet::transport
