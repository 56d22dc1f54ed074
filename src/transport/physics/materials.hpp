// The constants of an element, and of a material with its production cuts.
#pragma once

#include <array>

#include "core/slice.hpp"

namespace tercet::transport {

/// One term of Cullen's fit to the squared atomic form factor: weight (1 + scale q)^-power,
/// with q = E^2 (1 - cos theta).
struct FormFactorTerm {
  float weight, scale, power;
};

/// Seltzer and Berger's scaled cross section, as offsets into the pool of numbers.
struct BremsstrahlungTable {
  Slice shares;        ///< photon energy / electron energy
  Slice log_energies;  ///< of the electron
  uint32_t values;     ///< a row of shares for each energy
  uint32_t peaks;      ///< the largest value of each row
};

/// Points in Mott's ratio to Rutherford's cross section, evenly spaced in sin(theta / 2).
inline constexpr uint32_t mott_points = 33;

struct Element {
  float z;
  float cube_root_z;
  float log_z;
  float coulomb_correction;
  uint32_t photoelectric;  ///< an edge table of the cross section per atom
  Slice shells;
  std::array<FormFactorTerm, 3> form_factor;
  BremsstrahlungTable bremsstrahlung;
  float nuclear_size;  ///< its form factor is (1 + size p^2 (1 - cos theta))^-2
  uint32_t mott;       ///< in the pool of numbers
};

struct Shell {
  float binding_energy;
  /// On the ShellGrid: the chance of this shell, given that no earlier one was chosen.
  uint32_t chances;
};

struct Component {
  uint32_t element;
  float atoms;  ///< relative to the material's other components
};

/// The fits of the Urban model, all functions of the effective atomic number.
struct UrbanFits {
  float width_constant, width_slope;  ///< of the correction to Highland's angle, against ln(t/X0)
  std::array<float, 4> tail;          ///< of the tail's exponent
  float elastic_linear, elastic_square;  ///< of transport length / elastic free path, against E
  std::array<float, 2> least_step;       ///< in elastic free paths, by Particle
  float detour;                          ///< how far a particle strays, as a share of its range
  float positron_low, positron_rise, positron_high, positron_peak, positron_scale;
};

/// Urban's model atom has two excitation levels and ionisation.
struct ModelAtom {
  float mean_excitation, log_mean_excitation;
  std::array<float, 2> strength, level, log_level;
};

/// The interactions that choose their target atom from a table.
enum class Target : uint8_t { positron_bremsstrahlung, electron_bremsstrahlung, pair, rayleigh };

/// A material with its production cuts.
struct Couple {
  float photon_cut, electron_cut;
  float inverse_radiation_length;
  float plasma_ratio;  ///< (plasma energy / electron mass)^2, for dielectric suppression
  float lpm_energy;
  uint32_t photoelectric;  ///< an edge table of the cross section per mm
  Slice components;
  /// Cumulative shares on the CoarseEnergyGrid, by Target and then component, less the last.
  uint32_t target_shares;
  UrbanFits urban;
  ModelAtom atom;
  float rutherford;     ///< 2 pi (m r_e)^2 times the atoms in a mm^3
  float nuclear_onset;  ///< the p^2 (1 - cos theta) at which a collision resolves a nucleus
};

}  // namespace tercet::transport
