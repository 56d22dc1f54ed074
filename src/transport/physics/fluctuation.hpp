// Straggling of the loss below the cut: the model of Lassila-Perini and Urban,
// Nucl. Instrum. Meth. A 362 (1995) 416, with the width corrections of Geant4 11.4.
#pragma once

#include "core/random.hpp"
#include "transport/physics/materials.hpp"
#include "transport/physics/particle.hpp"

namespace tercet::transport {

namespace straggling {

inline constexpr float least_transfer = 1e-5F;
inline constexpr float ionisation_share = 0.56F;
/// More collisions than this are summed as a Gaussian.
inline constexpr float many = 8;

/// A Gaussian, cut at zero and twice its mean so that the mean is kept.
TERCET_INLINE float bounded_normal(float mean, float variance, Random& random) {
  const float sigma = sqrt(greater(variance, 0.F));
  for (;;) {
    const float offset = sigma * random.normal();
    if (abs(offset) <= mean) return mean + offset;
  }
}

/// The loss to the two levels, whose mean is `mean`. `log_reach` is ln(2 m beta^2 gamma^2) -
/// beta^2.
TERCET_INLINE float excitation(const ModelAtom& atom, float log_reach, float mean, Random& random) {
  std::array<float, 2> level = atom.level;
  std::array<float, 2> count{mean / level[0], 0};
  if (log_reach > atom.log_level[1]) {
    const float scale = mean / (log_reach - atom.log_mean_excitation);
    for (std::size_t i = 0; i < 2; ++i) {
      count[i] = scale * atom.strength[i] * (log_reach - atom.log_level[i]) / level[i];
    }
  }
  // Fewer and larger quanta of the outer level widen the peak to what is measured.
  const float widening = 0.5F + 3.5F * sqrt(clamped(count[0] / 42, 0.F, 1.F));
  count[0] /= widening;
  level[0] *= widening;

  float loss = 0;
  float smooth_mean = 0;
  float smooth_variance = 0;
  for (std::size_t i = 0; i < 2; ++i) {
    if (count[i] > many) {
      smooth_mean += count[i] * level[i];
      smooth_variance += count[i] * level[i] * level[i];
    } else if (const int hits = random.poisson(count[i]); hits > 0) {
      loss += (static_cast<float>(hits) + 2 * random.uniform() - 1) * level[i];
    }
  }
  return smooth_mean > 0 ? loss + bounded_normal(smooth_mean, smooth_variance, random) : loss;
}

/// The loss to transfers with density 1/T^2 up to `cut`, whose mean is `mean`.
TERCET_INLINE float ionisation(float cut, float mean, Random& random) {
  const float spread = cut / least_transfer;
  float count = mean * (spread - 1) / (cut * log(spread));
  float lowest = least_transfer;
  float loss = 0;
  if (count > many) {
    // Only the hardest few are drawn singly. Those under `lowest` are summed by their moments.
    const float hard = many * count / (many + count);
    const float ratio = spread * (many + count) / (spread * many + count);
    const float soft_mean = ratio * log(ratio) / (ratio - 1);
    const float soft = count - hard;
    loss = least_transfer *
           bounded_normal(soft * soft_mean, soft * (ratio - soft_mean * soft_mean), random);
    lowest *= ratio;
    count = hard;
  }
  for (int hits = random.poisson(count); hits > 0; --hits) {
    loss += lowest * cut / mix(lowest, cut, random.uniform());
  }
  return loss;
}

}  // namespace straggling

TERCET_INLINE float fluctuate(const Couple& couple, Particle particle, float energy,
                              float mean_loss, Random& random) {
  if (mean_loss < straggling::least_transfer) return mean_loss;
  const float cut =
      lesser(couple.electron_cut, particle == Particle::electron ? energy / 2 : energy);
  // A low cut narrows the distribution too much; scaling the quanta up restores it.
  const float scale = lesser(1 + 5e-4F / cut, 1.5F);
  const float mean = mean_loss / scale;
  const float momentum2 = energy * (energy + 2 * electron_mass_f);
  const float log_reach =
      log(2 * momentum2 / electron_mass_f) - momentum2 / square(energy + electron_mass_f);
  const ModelAtom& atom = couple.atom;
  const bool excites = cut > atom.mean_excitation && log_reach > atom.log_mean_excitation;
  const float share = excites ? straggling::ionisation_share : 1;
  const float loss = straggling::ionisation(cut, share * mean, random);
  if (!excites) return scale * loss;
  return scale * (loss + straggling::excitation(atom, log_reach, (1 - share) * mean, random));
}

}  // namespace tercet::transport
