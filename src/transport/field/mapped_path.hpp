// The path of a charge through a field map, d(direction)/ds = direction x bend, by the fourth-order
// Runge-Kutta-Nystrom rule with the error estimate of Lund et al., JINST 4 (2009) P04001. The
// direction comes from the fourth-order Magnus rotation, as that rule would let a coil's pitch
// drift.
#pragma once

#include "transport/field/field_map.hpp"
#include "transport/field/helix.hpp"

namespace tercet::transport {

/// Of the estimated error in position, relative to a leg's length. It holds a leg to a sixth of a
/// radian, over which the true error is 5e-6.
inline constexpr float path_tolerance = 1e-3F;

/// Has the interface of Helix that a CurvedFlight needs.
class MappedPath {
 public:
  TERCET_INLINE MappedPath(const FieldGrid& grid, Particle particle, float energy, Vec3d start)
      : grid_(grid),
        bend_per_tesla_(bend_per_tesla(particle, energy)),
        position_(start.as<float>()),
        bend_(bend_at({})) {}

  [[nodiscard]] TERCET_INLINE Arc arc(Vec3f direction, float length) const {
    return integrate(direction, length).arc;
  }

  /// Shortens `length` until the arc is accurate, and close to its chord unless it is in the
  /// `clear`.
  TERCET_INLINE Arc leg(Vec3f direction, float& length, float clear) {
    length = lesser(lesser(length, grid_.reach(position_)), 0.15F * radius());
    for (;;) {
      const Attempt attempt = integrate(direction, length);
      const float sagitta = length <= clear ? 0 : length * length * attempt.curvature / 8;
      const float excess = greater(attempt.error / path_tolerance, sagitta / widest_chord_gap);
      end_bend_ = attempt.end_bend;
      if (!(excess > 1) || length < 1e-6F) return attempt.arc;
      length *= greater(0.8F / sqrt(excess), 0.1F);
    }
  }

  /// To the end of the last leg.
  TERCET_INLINE void advance(Vec3d position) {
    position_ = position.as<float>();
    bend_ = end_bend_;
  }

  [[nodiscard]] TERCET_INLINE static float longest_leg(Vec3f /*direction*/) { return 1e30F; }

  [[nodiscard]] TERCET_INLINE float longest_tangent(Vec3f direction, float gap) const {
    return sqrt(2 * gap / greater(norm(cross(direction, bend_)), 1e-30F));
  }

  [[nodiscard]] TERCET_INLINE float radius() const { return 1 / greater(norm(bend_), 1e-30F); }

 private:
  struct Attempt {
    Arc arc;
    Vec3f end_bend;
    float error;  ///< relative to the length
    float curvature;
  };

  [[nodiscard]] TERCET_INLINE Vec3f bend_at(Vec3f shift) const {
    return bend_per_tesla_ * grid_.at(position_ + shift);
  }

  /// Rodrigues' rotation by the small angle `-turn`.
  [[nodiscard]] TERCET_INLINE static Vec3f turned(Vec3f u, Vec3f turn) {
    const float angle2 = dot(turn, turn);
    const float sine = 1 - angle2 * (1.F / 6 - angle2 * (1.F / 120));
    const float versine = 0.5F - angle2 * (1.F / 24 - angle2 * (1.F / 720));
    const Vec3f inward = cross(u, turn);
    return normalized(u + (sine * inward + versine * cross(inward, turn)));
  }

  [[nodiscard]] TERCET_INLINE Attempt integrate(Vec3f u, float h) const {
    const Vec3f k1 = cross(u, bend_);
    const Vec3f middle = bend_at(h / 2 * (u + h / 4 * k1));
    const Vec3f k2 = cross(u + h / 2 * k1, middle);
    const Vec3f k3 = cross(u + h / 2 * k2, middle);
    const Vec3f end = bend_at(h * (u + h / 2 * k3));
    const Vec3f k4 = cross(u + h * k3, end);
    const Vec3f turn = h / 6 * (bend_ + 4.F * middle + end + h / 2 * cross(bend_, end));
    return {{h * (u + h / 6 * (k1 + k2 + k3)), turned(u, turn)},
            end,
            h * norm(k1 - k2 - k3 + k4),
            sqrt(greater(greater(dot(k1, k1), dot(k2, k2)), dot(k4, k4)))};
  }

  const FieldGrid& grid_;
  float bend_per_tesla_;
  Vec3f position_;
  Vec3f bend_;
  Vec3f end_bend_{};
};

}  // namespace tercet::transport
