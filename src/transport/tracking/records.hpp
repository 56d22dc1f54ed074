// What a traced run hands to the host: the story of each track, or sums over cells.
#pragma once

#include "core/slice.hpp"
#include "transport/geometry/navigator.hpp"
#include "transport/physics/particle.hpp"

namespace tercet::transport {

/// What ended a step, or made a track.
enum class Cause : uint8_t {
  boundary,
  scattering,
  ionisation,
  bremsstrahlung,
  annihilation,
  photoelectric,
  compton,
  pair_production,
  rayleigh,
  nuclear,  ///< an interaction that is left to the host
  launch,
};

enum class Entry : uint8_t {
  birth,
  step,
  last_step,
  hand_back,  ///< a step after which the host has to go on with the track
};

/// A track as it was born, or at the end of a step. A track's story is its steps in order, each
/// after the births that it caused. A birth points to the story of the new track.
struct alignas(16) Record {
  struct Stride {
    float length, deposit;
  };

  Vec3d position;
  double energy;  ///< kinetic
  double time;    ///< in ns
  Place place;    ///< the one that a step has entered, if it ends on a boundary
  Vec3f direction;
  float path;  ///< the track's length so far
  union {
    Stride step;
    Slice story;  ///< among the records that follow the primary's birth
  };
  uint32_t number;  ///< of a step, from 1; for a birth, of the primary
  uint32_t owner;   ///< in the journal: the birth of the track in whose story this is
  uint32_t rank;    ///< in that story
  Entry entry;
  Cause cause;
  Particle particle;
};

static_assert(sizeof(Record) == 96);

/// Bins of equal width from time zero. The last has no end.
struct TimeAxis {
  uint32_t bins = 1;
  double width = 1;  ///< in ns

  [[nodiscard]] TERCET_INLINE uint32_t bin_of(double time) const {
    return static_cast<uint32_t>(clamped(time * inverse_of(width), 0., bins - 1.));
  }
};

/// The energy left in one placed volume, in one event and time bin.
struct alignas(16) CellSum {
  static constexpr double quanta_per_mev = 0x1p30;

  uint64_t key;  ///< zero in a free slot of the table
  int64_t quanta;
  Place place;
};

}  // namespace tercet::transport
