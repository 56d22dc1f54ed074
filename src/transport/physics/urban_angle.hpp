// The Urban model of multiple scattering, second half: the deflection and the sideways shift.
// Angles are in w = 1 - cos theta, since FP32 cannot hold the cosine of a small one.
#pragma once

#include "transport/math.hpp"
#include "transport/physics/urban_path.hpp"

namespace tercet::transport {

struct UrbanStep {
  Particle particle;
  float length;      ///< the true path
  float least_step;  ///< UrbanLimits::least
  float start_energy, end_energy;
  float start_rate, end_rate;  ///< of transport

  /// The path in transport lengths, so that <cos theta> = e^-tau.
  [[nodiscard]] TERCET_INLINE float tau() const {
    const float shrink = 1 - start_rate / end_rate;
    const float plain = length * start_rate;
    return abs(shrink) > 0.01F ? plain * -log_1_plus(-shrink) / shrink : plain;
  }
};

/// A step of under 1 % of the range is taken to be at constant energy.
TERCET_INLINE UrbanStep urban_step(const SlowingTable& table, const Slowing& start,
                                   Particle particle, float energy, float length, float loss,
                                   UrbanLimits limits) {
  UrbanStep step{
      particle, length, limits.least, energy, energy, start.transport_rate, start.transport_rate};
  if (length > 0.01F * start.range) {
    step.end_energy = energy - loss;
    step.end_rate = table.at(step.end_energy).transport_rate;
  }
  return step;
}

namespace urban {

/// How much thicker a material looks to a positron, against its mean speed.
TERCET_INLINE float positron_factor(const UrbanFits& fits, float beta) {
  const float slow = fits.positron_low * (1 - exp(-fits.positron_rise * lesser(beta, 0.6F)));
  const float fast = fits.positron_high + fits.positron_peak * exp(113 * (greater(beta, 0.9F) - 1));
  return fits.positron_scale * mix(slow, fast, clamped((beta - 0.6F) / 0.3F, 0.F, 1.F));
}

/// Highland's width of the central peak, refitted for each material.
TERCET_INLINE float peak_width(const Couple& couple, const UrbanStep& step, float length) {
  const auto rigidity = [](float e) {
    return e * (e + 2 * electron_mass_f) / (e + electron_mass_f);
  };
  float thickness = length * couple.inverse_radiation_length;
  if (step.particle == Particle::positron) {
    const float beta = 1 / inverse_beta(sqrt(step.start_energy * step.end_energy));
    thickness *= positron_factor(couple.urban, beta);
  }
  thickness = greater(thickness, 1e-37F);
  return 13.6F * sqrt(thickness / (rigidity(step.start_energy) * rigidity(step.end_energy))) *
         (couple.urban.width_constant + couple.urban.width_slope * log(thickness));
}

/// For thick steps: (1 + cos)^a plus a constant, with the right first two moments.
TERCET_INLINE float broad_versine(float tau, Random& random) {
  const float decayed = -exp_minus_1(-1.5F * tau);
  const float a = 4 / decayed - 3;
  const bool peaked = random.uniform() * a < (a + 2) * exp(-tau);
  const float u = random.uniform();
  return peaked ? -2 * exp_minus_1(log(u) / (a + 1)) : 2 * u;
}

/// A core e^(-w/x) up to w = c x, joined smoothly to a tail w^-c, plus just enough of a constant
/// to make <cos theta> right.
TERCET_INLINE float peaked_versine(float tau, float x, float c, Random& random) {
  const float mean = -exp_minus_1(-tau);
  const float core_end = exp(-c);
  const float core_mean = x * (1 - c * core_end / (1 - core_end));
  if (1 - core_mean <= 0.999F * (1 - mean)) return broad_versine(tau, random);

  const float join = lesser(c * x, 1.99F);
  const float log_join = log(join / 2);
  const float beyond = exp((c - 1) * log_join);  // the share of an endless tail that is past w = 2
  const float excess = c == 2 ? 1e-6F : c - 2;
  const float tail_mean =
      join * (c - 1) * -exp_minus_1(excess * log_join) / (excess * (1 - beyond));
  const float core_odds = (c - 1) * (1 - core_end) / (c * (1 - beyond) * core_end);
  const float core_share = core_odds / (1 + core_odds);
  const float peak_mean = mix(tail_mean, core_mean, core_share);

  const bool flat = random.uniform() * (1 - peak_mean) < mean - peak_mean;
  const bool core = random.uniform() < core_share;
  const float u = random.uniform();
  if (flat) return 2 * u;
  return core ? -x * log_1_plus(-u * (1 - core_end))
              : join * exp(log(mix(beyond, 1.F, u)) / (1 - c));
}

}  // namespace urban

/// The deflection over a step, as 1 - cos theta.
TERCET_INLINE float urban_versine(const Couple& couple, const UrbanStep& step, Random& random) {
  const float tau = step.tau();
  if (tau < 1e-16F) return 0;
  if (tau >= 8) return 2 * random.uniform();
  if (step.end_energy < step.start_energy / 2) return urban::broad_versine(tau, random);

  // The fits do not reach down to a few collisions: shorter steps scale from the shortest one.
  const float fitted = greater(step.length, lesser(step.least_step, 1.F));
  const float width = urban::peak_width(couple, step, fitted) * sqrt(step.length / fitted);
  const float width2 = width * width;
  if (width2 < 1e-16F) return 0;
  if (width > pi_f / 6) return urban::broad_versine(tau, random);

  const float u = exp(log(fitted > step.length ? fitted * step.start_rate : tau) / 6);
  const auto& fit = couple.urban.tail;
  const float c = fit[0] + u * (fit[1] + u * fit[2]) +
                  fit[3] * log(step.length * couple.inverse_radiation_length / tau);
  const float x = width2 * (1 - width2 / 12 * (1 - width2 / 30));  // 2 (1 - cos width)
  return clamped(urban::peaked_versine(tau, x, greater(c, 1.9F), random), 0.F, 2.F);
}

/// The sideways shift is this share of the farthest possible.
inline constexpr float urban_shift_share = 0.73F;

/// The azimuth of the shift, from that of the deflection: its density is e^(-2.16 |psi|).
TERCET_INLINE SinCos urban_shift_azimuth(Random& random) {
  const float u = 2 * random.uniform() - 1;
  const float psi = -log(1 - 0.99887035F * abs(u)) / 2.16F;  // 1 - e^(-2.16 pi)
  return sin_cos_turns(std::copysign(psi, u) / (2 * pi_f));
}

}  // namespace tercet::transport
