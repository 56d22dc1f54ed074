// Tallies are 64-bit integers, so their sums do not depend on the order of the additions.
#pragma once

#include "transport/tracking/source.hpp"

namespace tercet::transport {

/// Events are dealt into this many batches by their number; the spread of batches gives errors.
inline constexpr uint32_t batch_count = 256;

/// Energies are in quanta.
struct EventTally {
  int64_t deposit, escaped, killed;
  int64_t positrons_lost;  ///< escaped or killed, so never annihilated
  float exit_angle;        ///< of the primary from its first direction, in radians
  uint32_t primary_exits;
};

enum class Fault : uint8_t { looping, stuck };
inline constexpr uint32_t fault_count = 2;

/// The tracks killed for one fault in one logical volume.
struct KillTally {
  int64_t count;
  int64_t energy;  ///< in units of batch_count quanta, since it sums all batches
  /// Position, direction, energy, event and particle of one of them. Each word holds a random tag
  /// above its value and keeps the largest, so all come from one track, whatever the order.
  std::array<uint64_t, 9> example;
};

/// Depth is measured from the gun: along the beam, or outwards if the gun is isotropic.
struct DepthAxis {
  uint32_t bins;
  double low, high;

  /// With one bin before and one after.
  [[nodiscard]] TERCET_INLINE uint32_t slots() const { return bins + 2; }
};

struct Scorer {
  double quanta_per_mev;
  uint32_t event_mask;  ///< events in flight are told apart by these bits of their number
  uint32_t labels;
  DepthAxis depth;
  float bins_per_mm;
  EventTally* events;  ///< null if nothing is scored
  int64_t* by_label;   ///< by batch and label
  int64_t* by_depth;   ///< by batch and depth slot
  KillTally* kills;    ///< by label and fault

  [[nodiscard]] TERCET_INLINE int64_t quanta(double energy) const {
    return static_cast<int64_t>(energy * quanta_per_mev);
  }

  /// In bins, so that its whole part is a slot.
  [[nodiscard]] TERCET_INLINE float depth_of(const Source& source, Vec3d position) const {
    const Vec3d offset = position - source.position;
    const double mm = source.isotropic ? norm(offset) : dot(offset, source.direction.as<double>());
    return 1 + static_cast<float>(mm - depth.low) * bins_per_mm;
  }

  /// Scores a fall in energy, spread evenly between two depths. Rounding both ends, and not their
  /// difference, keeps rounding errors from adding up along a track.
  TERCET_INLINE void deposit(uint32_t event, uint32_t label, double before, double after,
                             float from, float to) const {
    const int64_t amount = quanta(before) - quanta(after);
    if (amount == 0 || events == nullptr) return;
    const std::size_t batch = event % batch_count;
    tally_add(events[event & event_mask].deposit, amount);
    tally_add(by_label[batch * labels + label], amount);

    int64_t* profile = by_depth + batch * depth.slots();
    const float near = lesser(from, to);
    const uint32_t last = slot(greater(from, to));
    int64_t given = 0;
    for (uint32_t at = slot(near); at < last; ++at) {
      const float share = lesser((static_cast<float>(at + 1) - near) / abs(to - from), 1.F);
      const auto so_far = static_cast<int64_t>(static_cast<double>(amount) * share);
      tally_add(profile[at], so_far - given);
      given = so_far;
    }
    tally_add(profile[last], amount - given);
  }

  TERCET_INLINE void escape(const Source& source, const Track& track) const {
    if (events == nullptr) return;
    EventTally& event = events[track.event & event_mask];
    tally_add(event.escaped, quanta(track.energy));
    if (track.particle == Particle::positron) tally_add(event.positrons_lost, 1);
    if (track.primary) {
      const Vec3f first = source.direction_in(track.event);
      event.exit_angle =
          std::atan2(norm(cross(first, track.direction)), dot(first, track.direction));
      event.primary_exits = 1;
    }
  }

  TERCET_INLINE void kill(Track& track, uint32_t label, Fault fault) const {
    if (events == nullptr) return;
    EventTally& event = events[track.event & event_mask];
    tally_add(event.killed, quanta(track.energy));
    if (track.particle == Particle::positron) tally_add(event.positrons_lost, 1);

    KillTally& tally = kills[label * fault_count + static_cast<uint32_t>(fault)];
    tally_add(tally.count, 1);
    tally_add(tally.energy, quanta(track.energy) / batch_count);
    const uint64_t tag = uint64_t{track.random.bits()} << 32U;
    const Vec3f position = track.position.as<float>();
    for (int axis = 0; axis < 3; ++axis) {
      const auto i = static_cast<std::size_t>(axis);
      tally_max(tally.example[i], tag | bits_of(position[axis]));
      tally_max(tally.example[3 + i], tag | bits_of(track.direction[axis]));
    }
    tally_max(tally.example[6], tag | bits_of(static_cast<float>(track.energy)));
    tally_max(tally.example[7], tag | track.event);
    tally_max(tally.example[8], tag | static_cast<uint32_t>(track.particle));
  }

 private:
  [[nodiscard]] TERCET_INLINE uint32_t slot(float bin) const {
    return static_cast<uint32_t>(clamped(bin, 0.F, static_cast<float>(depth.bins + 1)));
  }
};

}  // namespace tercet::transport
