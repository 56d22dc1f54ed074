// The Urban model of multiple scattering, first half: how long a step may be, and how far a
// winding path of that length gets. Geant4's "UseSafety" limit, with its default factors.
#pragma once

#include "core/random.hpp"
#include "transport/math.hpp"
#include "transport/physics/tables.hpp"

namespace tercet::transport {

/// Set on a track's first limited step and on entering a volume, and kept until the next one.
struct UrbanLimits {
  float usual = 0;  ///< zero until it has been set
  float least = 1e-7F;
};

TERCET_INLINE UrbanLimits urban_limits(const UrbanFits& fits, Particle particle, float energy,
                                       const Slowing& here) {
  const float transport_length = 1 / here.transport_rate;
  const float share = 0.04F * greater(1.F, 0.75F + 0.25F * transport_length);
  const float elastic_path =
      transport_length / (2 + energy * (fits.elastic_linear + energy * fits.elastic_square));
  const float below_5_kev = lesser(1.F, 0.5F + 100 * energy);
  return {lesser(share * greater(here.range, transport_length), 1e30F),
          greater(fits.least_step[static_cast<std::size_t>(particle)] * elastic_path * below_5_kev,
                  1e-8F)};
}

/// Shortens a proposed true path. The limit is blurred, so that steps do not end in step.
TERCET_INLINE float urban_step_limit(UrbanLimits limits, float proposed, float safety,
                                     Random& random) {
  const float limit = greater(greater(limits.usual, 0.6F * safety), limits.least);
  if (proposed <= limit) return proposed;
  const float blurred = limit + 0.1F * (limit - limits.least) * random.normal();
  return lesser(proposed, greater(blurred, limits.least));
}

/// Relates the true path t to the mean advance z along the initial direction. Along the step the
/// transport length shrinks as (1 - a t) / k, so that <cos theta> = (1 - a t)^(k/a), and z is its
/// integral.
class UrbanPath {
 public:
  TERCET_INLINE UrbanPath(const SlowingTable& table, const Slowing& here, float energy,
                          float length)
      : k_(here.transport_rate) {
    if (length < 0.05F * here.range) return;
    if (energy < electron_mass_f || length >= here.range) {
      a_ = 1 / here.range;
    } else {
      const float end_energy = table.energy_at(greater(here.range - length, 0.01F * here.range));
      a_ = greater(1 - k_ / table.at(end_energy).transport_rate, 0.F) / length;
    }
  }

  [[nodiscard]] TERCET_INLINE float advance(float t) const {
    if (nearly_straight(t)) return t * (1 - small_excess(t));
    const float exponent = a_ > 0 ? log_1_plus(greater(-a_ * t, -1.F)) / a_ : -t;
    return lesser(-exp_minus_1((a_ + k_) * exponent) / (a_ + k_), t);
  }

  /// The inverse of `advance`, for a step that a boundary cut short.
  [[nodiscard]] TERCET_INLINE float true_length(float z) const {
    if (nearly_straight(z)) return z * (1 + small_excess(z));
    const float exponent = log_1_plus(greater(-(a_ + k_) * z, -1.F)) / (a_ + k_);
    return greater(a_ > 0 ? -exp_minus_1(a_ * exponent) / a_ : -exponent, z);
  }

  /// sqrt(t^2 - z^2), the farthest sideways that the path can end.
  [[nodiscard]] TERCET_INLINE float sideways_reach(float t, float z) const {
    return nearly_straight(t) ? t * sqrt(2 * small_excess(t))
                              : sqrt(greater((t - z) * (t + z), 0.F));
  }

 private:
  // Here t - z is too small to take as a difference in FP32, and comes from its series.
  [[nodiscard]] TERCET_INLINE bool nearly_straight(float t) const { return k_ * t < 1e-3F; }
  [[nodiscard]] TERCET_INLINE float small_excess(float t) const {
    return k_ * t / 2 * (1 + a_ * t / 3);
  }

  float k_;
  float a_ = 0;
};

}  // namespace tercet::transport
