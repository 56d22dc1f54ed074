// The names that both output files give to the members of a Budget.
#pragma once

#include <array>

#include "plasma/case.hpp"
#include "plasma/results.hpp"

namespace tercet::plasma::io {

/// Which runs have a quantity. Early checkpoints lack all that is not `always` there.
enum class Kept : std::uint8_t { always, if_known, with_electrons };

template <class Member>
struct Quantity {
  const char* name;
  Member member;
  const char* units;
  const char* long_name;
  Kept kept = Kept::always;

  [[nodiscard]] bool is_in(const Case& given) const {
    return kept != Kept::with_electrons || given.has_kinetic_electrons();
  }
};

inline constexpr const char* particle_units = "n_ref rho_i^3";
inline constexpr const char* energy_units = "n_ref T_ref rho_i^3";
inline constexpr const char* distribution_units = "n_ref/v_ti^3";
inline constexpr const char* norm_units = "n_ref^2 rho_i^3/v_ti^3";

inline constexpr auto budget_terms = std::to_array<Quantity<double Budget::*>>({
    {"total_particles", &Budget::total_particles, particle_units,
     "particles of the reference distribution"},
    {"particles", &Budget::particles, particle_units, "particles of delta f"},
    {"kinetic_energy", &Budget::kinetic_energy, energy_units, "kinetic energy of delta f"},
    {"field_energy", &Budget::field_energy, energy_units, "field energy"},
    {"particle_error", &Budget::particle_error, particle_units,
     "change in particles that the gains do not explain"},
    {"energy_error", &Budget::energy_error, energy_units,
     "change in energy that the gains do not explain"},
    {"square_norm", &Budget::square_norm, norm_units, "integral of delta f^2"},
    {"least_f", &Budget::least_f, distribution_units, "least value of f"},
    {"negative_particles", &Budget::negative_particles, particle_units,
     "integral of -f where f < 0"},
});

inline constexpr auto gain_accounts = std::to_array<Quantity<Gains Budget::*>>({
    {"particle_gain", &Budget::particle_gains, particle_units, "particles gained"},
    {"energy_gain", &Budget::energy_gains, energy_units, "energy gained"},
});

/// In the units of their account.
inline constexpr auto gain_terms = std::to_array<Quantity<double Gains::*>>({
    {"walls", &Gains::walls, "", "through the ends of the r and v grids"},
    {"seam", &Gains::seam, "", "at the seam theta = +-pi"},
    {"buffers", &Gains::buffers, "", "from the radial buffers"},
    {"source", &Gains::source, "", "from the source"},
    {"dissipation", &Gains::dissipation, "", "from numerical dissipation"},
    {"background", &Gains::background, "", "by holding the local Maxwellian against its drifts"},
    {"heating", &Gains::heating, "", "from the heating", Kept::if_known},
    {"sink", &Gains::sink, "", "from the sink", Kept::if_known},
    {"collisions", &Gains::collisions, "", "from collisions", Kept::if_known},
    {"passing", &Gains::passing, "", "as work on passing electrons", Kept::if_known},
});

}  // namespace tercet::plasma::io
