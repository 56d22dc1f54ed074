#pragma once

#include "core/vec3.hpp"
#include "transport/physics/particle.hpp"

namespace tercet::transport {

/// The momentum in MeV of a unit charge that circles at 1 mm in 1 T.
inline constexpr float momentum_per_tesla_mm = 0.299792458F;

/// A point on a boundary is at most this far from the path, in mm.
inline constexpr float crossing_tolerance = 1e-3F;
/// The most that a chord may miss its arc, and so how deeply a volume can be clipped unseen.
inline constexpr float widest_chord_gap = 0.25F;

TERCET_INLINE float bend_per_tesla(Particle particle, float energy) {
  return (particle == Particle::positron ? 1.F : -1.F) * momentum_per_tesla_mm /
         momentum_of(energy);
}

struct Arc {
  Vec3f shift;
  Vec3f direction;  ///< at the end
};

struct UniformField {
  Vec3f axis{0, 0, 1};
  float tesla = 0;
  uint32_t max_substeps = 10;  ///< chords in one step; a step that needs more ends early
};

/// The exact path of a charge in a uniform field: d(direction)/ds = bend direction x axis.
class Helix {
 public:
  TERCET_INLINE Helix(const UniformField& field, Particle particle, float energy)
      : axis_(field.axis), bend_(field.tesla * bend_per_tesla(particle, energy)) {}

  [[nodiscard]] TERCET_INLINE Arc arc(Vec3f direction, float length) const {
    const Vec3f along = dot(direction, axis_) * axis_;
    const Vec3f across = direction - along;
    const Vec3f inward = cross(direction, axis_);
    const float half_angle = bend_ * length / 2;
    const SinCos half = sin_cos_turns(half_angle / (2 * pi_f));
    // The chord of the circle points half-way between the directions at its ends.
    const float chord = abs(half_angle) > 1e-4F ? length * half.sin / half_angle : length;
    const float sine = 2 * half.sin * half.cos;
    const float versine = 2 * half.sin * half.sin;
    return {length * along + chord * (half.cos * across + half.sin * inward),
            normalized(direction - versine * across + sine * inward)};
  }

  /// From the track to the nearest point on the axis of its coil.
  [[nodiscard]] TERCET_INLINE Vec3f to_axis(Vec3f direction) const {
    return (1 / bend_) * cross(direction, axis_);
  }

  // A helix is exact at any length, and the same everywhere.
  [[nodiscard]] TERCET_INLINE Arc leg(Vec3f direction, float length, float /*clear*/) const {
    return arc(direction, length);
  }
  TERCET_INLINE void advance(Vec3d /*position*/) {}

  /// The longest arc that stays close to its chord. A fixed distance would let a tight coil, which
  /// dips into a wall on every turn, pass it by.
  [[nodiscard]] TERCET_INLINE float longest_leg(Vec3f direction) const {
    const float sagitta =
        clamped(norm(to_axis(direction)) / 128, crossing_tolerance, widest_chord_gap);
    const bool thin_coil = 2 * norm(to_axis(direction)) <= sagitta;
    return thin_coil ? 1e30F : longest_tangent(direction, 4 * sagitta);
  }

  /// An arc that stays within `reach` of that point on the axis.
  [[nodiscard]] TERCET_INLINE float arc_within(Vec3f direction, float reach) const {
    const float along_axis =
        sqrt(greater(square(reach) - square(1.001F * norm(to_axis(direction))), 0.F));
    return along_axis / greater(abs(dot(direction, axis_)), 1e-3F);
  }

  /// The longest arc that stays within `gap` of its starting tangent.
  [[nodiscard]] TERCET_INLINE float longest_tangent(Vec3f direction, float gap) const {
    return sqrt(2 * gap / greater(norm(cross(direction, axis_)) * abs(bend_), 1e-30F));
  }

  /// Of the circle, were the motion all across the field.
  [[nodiscard]] TERCET_INLINE float radius() const { return 1 / abs(bend_); }

 private:
  Vec3f axis_;
  float bend_;
};

}  // namespace tercet::transport
