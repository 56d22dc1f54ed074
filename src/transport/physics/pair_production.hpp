#pragma once

#include "transport/physics/radiation.hpp"

namespace tercet::transport {

/// The Bethe-Heitler density of x, the share of the photon's energy that one lepton takes:
///   (x^2 + (1-x)^2) P1 + (2/3) x (1-x) P2, without the LPM effect,
/// where P1 and P2 are the screening functions less the Coulomb term.
class PairSpectrum {
 public:
  TERCET_INLINE PairSpectrum(const Couple& couple, const Element& atom, float energy)
      : atom_(&atom),
        screening_(136 * electron_mass_f / (atom.cube_root_z * energy)),
        coulomb_(4 * (atom.log_z / 3 + (energy > 50 ? atom.coulomb_correction : 0))),
        lpm_scale_(energy > 1e5F ? couple.lpm_energy / (8 * energy) : 0) {}

  /// Below this share the screening functions are used up by the Coulomb term.
  [[nodiscard]] TERCET_INLINE float least_share() const {
    const float largest_delta = exp((21.019F - coulomb_) / 4.145F) - 0.958F;
    const float product = lesser(screening_ / largest_delta, 0.25F);
    return 2 * product / (1 + sqrt(1 - 4 * product));
  }

  /// Screening is weakest at x = 1/2, and the weights are largest at the ends.
  [[nodiscard]] TERCET_INLINE float bound(float least) const {
    return density(screened(0.25F), least * (1 - least), {1, 1});
  }

  [[nodiscard]] TERCET_INLINE float at(const Tables& tables, float x) const {
    const float product = x * (1 - x);
    MigdalPoint suppression{1, 1};
    if (lpm_scale_ > 0) {
      const float estimate = sqrt(lpm_scale_ / product);
      const float xi = lpm::xi_of_estimate(*atom_, estimate);
      suppression = lpm::suppression(tables, estimate / sqrt(xi), xi);
    }
    return density(screened(product), product, suppression);
  }

 private:
  struct Screened {
    float p1, p2;
  };

  /// Fits to the Thomas-Fermi screening functions, in delta = 136 m / (Z^(1/3) E x (1-x)).
  [[nodiscard]] TERCET_INLINE Screened screened(float product) const {
    const float delta = screening_ / product;
    if (delta > 1.4F) {
      const float both = 21.019F - 4.145F * log(delta + 0.958F) - coulomb_;
      return {both, both};
    }
    return {20.806F + delta * (0.571F * delta - 3.19F) - coulomb_,
            20.234F + delta * (0.0903F * delta - 2.126F) - coulomb_};
  }

  /// Migdal's form, which for G = phi = 1 is three times the density above.
  TERCET_INLINE static float density(Screened s, float product, MigdalPoint m) {
    return (m.g + 2 * m.phi) * (1 - 2 * product) * s.p1 + 2 * m.g * product * s.p2;
  }

  const Element* atom_;
  float screening_, coulomb_, lpm_scale_;
};

/// Gives the electron and the positron. Below 2 MeV they share the energy uniformly.
TERCET_INLINE Collision pair_production(const Tables& tables, const Couple& couple, double energy,
                                        Random& random) {
  const auto e = static_cast<float>(energy);
  float least = lesser(electron_mass_f / e, 0.5F);
  float share = mix(least, 0.5F, random.uniform());
  if (e >= 2) {
    const PairSpectrum spectrum(couple, tables.target(couple, Target::pair, e, random.uniform()),
                                e);
    least = greater(least, spectrum.least_share());
    const float bound = spectrum.bound(least);
    for (bool kept = false; !kept;) {
      share = mix(least, 0.5F, random.uniform());
      kept = bound <= 0 || random.uniform() * bound < spectrum.at(tables, share);
    }
  }
  const double available = greater(energy - 2 * electron_mass, 0.0);
  const double softer = clamped(share * energy - electron_mass, 0.0, available);
  const double electron = random.uniform() < 0.5F ? softer : available - softer;
  const double positron = available - electron;
  const SinCos electron_angle = tsai_angle(static_cast<float>(electron), random);
  return {{electron, electron_angle}, {positron, tsai_angle(static_cast<float>(positron), random)}};
}

}  // namespace tercet::transport
