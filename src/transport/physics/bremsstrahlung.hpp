// The photon spectrum is k / (k^2 + kp^2) times a slowly varying shape, where kp is the energy
// below which the medium suppresses emission. The first factor is inverted, the shape rejected.
#pragma once

#include "transport/math.hpp"
#include "transport/physics/radiation.hpp"

namespace tercet::transport {

/// Below 1 GeV: the tables of Seltzer and Berger, At. Data Nucl. Data Tables 35 (1986) 345.
class TabulatedShape {
 public:
  TERCET_INLINE TabulatedShape(const Tables& tables, const Couple& couple, const Element& atom,
                               Particle particle, float energy)
      : shares_(tables.numbers + atom.bremsstrahlung.shares.first),
        count_(atom.bremsstrahlung.shares.count),
        energy_(energy) {
    const BremsstrahlungTable& table = atom.bremsstrahlung;
    const Cell row =
        find_cell(tables.numbers + table.log_energies.first, table.log_energies.count, log(energy));
    row_ = tables.numbers + table.values + std::size_t{row.index} * count_;
    row_fraction_ = row.fraction;
    peak_ = interpolate(tables.numbers + table.peaks, row);
    if (particle == Particle::positron) {
      repulsion_ = 2 * pi_f / 137.036F * atom.z;
      slowness_at_cut_ = inverse_beta(energy - couple.photon_cut);
    }
  }

  /// At most 1.
  TERCET_INLINE float operator()(float k) const {
    const Cell cell = find_cell(shares_, count_, k / energy_);
    const float shape =
        mix(interpolate(row_, cell), interpolate(row_ + count_, cell), row_fraction_) / peak_;
    if (repulsion_ == 0) return shape;
    // The nucleus repels a positron, which empties the tip of its spectrum.
    const float slowness = inverse_beta(greater(energy_ - k, 1e-12F));
    return shape * exp(repulsion_ * (slowness_at_cut_ - slowness));
  }

 private:
  const float* shares_;
  const float* row_;
  uint32_t count_;
  float energy_, row_fraction_, peak_;
  float repulsion_ = 0, slowness_at_cut_ = 0;
};

/// Above 1 GeV: Tsai's cross section, Rev. Mod. Phys. 46 (1974) 815, or Migdal's where the LPM
/// effect outweighs dielectric suppression.
class RelativisticShape {
 public:
  TERCET_INLINE RelativisticShape(const Tables& tables, const Couple& couple, const Element& atom,
                                  float energy)
      : tables_(&tables),
        couple_(&couple),
        atom_(&atom),
        total_(energy + electron_mass_f),
        logarithms_(radiation_logarithms(atom)),
        remainder_((1 + 1 / atom.z) / 12) {}

  /// At most 1.
  TERCET_INLINE float operator()(float k) const {
    const float y = lesser(k / total_, 0.9999999F);
    const bool lpm = total_ > sqrt(couple_->plasma_ratio) * couple_->lpm_energy;
    return (lpm ? migdal(y) : tsai(y)) / (logarithms_ + remainder_);
  }

 private:
  /// L_rad - f + L'_rad / Z. The Thomas-Fermi atom fails below boron.
  TERCET_INLINE static float radiation_logarithms(const Element& atom) {
    float elastic = 5.21575F - atom.log_z / 3;        // ln 184.15
    float inelastic = 7.08506F - 2 * atom.log_z / 3;  // ln 1194
    if (atom.z < 5) {
      const std::array<float, 4> light_elastic{5.3104F, 4.7935F, 4.7402F, 4.7112F};
      const std::array<float, 4> light_inelastic{5.9173F, 5.6125F, 5.5377F, 5.4728F};
      elastic = light_elastic[static_cast<std::size_t>(atom.z) - 1];
      inelastic = light_inelastic[static_cast<std::size_t>(atom.z) - 1];
    }
    return elastic - atom.coulomb_correction + inelastic / atom.z;
  }

  [[nodiscard]] TERCET_INLINE float tsai(float y) const {
    const Element& atom = *atom_;
    const float weight = 1 - y + 0.75F * y * y;
    if (atom.z < 5) return weight * logarithms_ + (1 - y) * remainder_;
    // Tsai's equations 3.38 to 3.41, in his gamma (g) and epsilon (e).
    const float g = 100 * electron_mass_f * y / (total_ * (1 - y) * atom.cube_root_z);
    const float e = g / atom.cube_root_z;
    const float phi =
        16.863F - 2 * log(1 + square(0.55846F * g)) + 2.4F * exp(-0.9F * g) + 1.6F * exp(-1.5F * g);
    const float psi =
        24.34F - 2 * log(1 + square(3.621F * e)) + 2.8F * exp(-8 * e) + 1.2F * exp(-29.2F * e);
    const float nucleus = phi / 4 - atom.log_z / 3 - atom.coulomb_correction;
    const float electrons = psi / 4 - 2 * atom.log_z / 3;
    const float differences =
        1 / (1 + g * (6.5F + 6 * g)) + 1 / (atom.z * (1 + e * (40 + 400 * e)));
    return weight * (nucleus + electrons / atom.z) + (1 - y) * differences / 12;
  }

  [[nodiscard]] TERCET_INLINE float migdal(float y) const {
    const float estimate = sqrt(couple_->lpm_energy * y / (8 * total_ * (1 - y)));
    const float s = estimate / sqrt(lpm::xi_of_estimate(*atom_, estimate)) *
                    (1 + couple_->plasma_ratio / (y * y));
    const float xi = 1 + clamped(log(s) / log(lpm::screening_limit(*atom_)), 0.F, 1.F);
    const auto [g, phi] = lpm::suppression(*tables_, s, xi);
    return (y * y * g / 4 + (1 - y + y * y / 2) * phi) * logarithms_ + (1 - y) * remainder_;
  }

  const Tables* tables_;
  const Couple* couple_;
  const Element* atom_;
  float total_, logarithms_, remainder_;
};

template <class Shape>
TERCET_INLINE float bremsstrahlung_energy(const Couple& couple, float energy, const Shape& shape,
                                          Random& random) {
  const float cut = couple.photon_cut;
  const float floor = cut * cut + couple.plasma_ratio * square(energy + electron_mass_f);
  const float span = log_1_plus((energy - cut) * (energy + cut) / floor);
  float k = cut;
  // Within a hair of the cut a positron's shape is zero almost everywhere, and any k will do.
  for (int trial = 0; trial < 1000; ++trial) {
    k = sqrt(cut * cut + floor * exp_minus_1(span * random.uniform()));
    if (random.uniform() < shape(k)) break;
  }
  return k;
}

/// Gives the lepton and a photon above the cut. The nucleus takes no transverse momentum.
TERCET_INLINE Collision bremsstrahlung(const Tables& tables, const Couple& couple,
                                       Particle particle, double energy, Random& random) {
  const auto e = static_cast<float>(energy);
  const Target kind = particle == Particle::positron ? Target::positron_bremsstrahlung
                                                     : Target::electron_bremsstrahlung;
  const Element& atom = tables.target(couple, kind, e, random.uniform());
  const float k =
      e <= 1000
          ? bremsstrahlung_energy(couple, e, TabulatedShape(tables, couple, atom, particle, e),
                                  random)
          : bremsstrahlung_energy(couple, e, RelativisticShape(tables, couple, atom, e), random);
  const double photon = lesser(double{k}, energy);
  const SinCos angle = tsai_angle(e, random);
  // p - k cos theta, summed from terms that cannot cancel.
  const float versine = angle.cos > 0 ? angle.sin * angle.sin / (1 + angle.cos) : 1 - angle.cos;
  const float along = static_cast<float>(energy - photon) +
                      2 * electron_mass_f * e / (momentum_of(e) + e) + k * versine;
  return {{energy - photon, angle_of(k * angle.sin, along)}, {photon, angle}};
}

}  // namespace tercet::transport
