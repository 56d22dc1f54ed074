#pragma once

#include "core/device/memory.hpp"
#include "md/results.hpp"
#include "md/topology.hpp"

namespace tercet::md {

/// A system and its settings, checked and laid out for running. It does not change.
struct Model {
  Settings settings;  ///< with the Ewald sum rebalanced, so that `cutoff` is the range of the pairs
  double given_cutoff = 0;
  Boundary boundary{};
  std::vector<std::string> types;
  std::vector<uint32_t> atoms_of_type;
  std::vector<Vdw> vdw;
  Topology<Owned> topology;
  DegreesOfFreedom freedom;
  double moving_mass = 0;
  uint32_t free_atoms = 0;  ///< those that move by themselves
  double net_charge = 0;    ///< scaled as in SiteRecord
  double charge_squares = 0;
  double largest_charge = 0;
  Contribution tail_times_volume;
  std::vector<std::string> warnings;

  [[nodiscard]] uint32_t atoms() const { return static_cast<uint32_t>(topology.site_of.size()); }
  [[nodiscard]] const SiteRecord& site(uint32_t atom) const {
    return topology.sites[topology.site_of[atom]];
  }
  [[nodiscard]] bool has_mesh() const {
    return settings.interactions.electrostatics.method == CoulombMethod::spme;
  }
  /// Across open faces. A mesh makes the system periodic, and the pairs have to agree with it.
  [[nodiscard]] bool hides_images() const {
    return (boundary == Boundary::none || boundary == Boundary::slab) && !has_mesh();
  }
  [[nodiscard]] bool has_constraints() const {
    return !topology.triangles.empty() || !topology.constraints.empty();
  }
  /// Such as "atom 12 (OW)", counting from 1 as the files do.
  [[nodiscard]] std::string name_of(uint32_t atom) const;
  [[nodiscard]] Topology<Viewed> view(Memory& memory) const;
};

/// Where the atoms begin.
struct Origin {
  const Configuration& configuration;
  std::vector<BodyState> bodies;
};

/// Fills in `origin.bodies` too, since a rigid body takes its shape from the configuration.
Model build_model(const ForceField& field, const Settings& settings, Origin& origin);

}  // namespace tercet::md
