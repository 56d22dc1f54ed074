#pragma once

#include "md/cargo.hpp"
#include "md/restraints/restraints.hpp"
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
  Topology topology;
  uint32_t atoms = 0, bodies = 0;  ///< of the whole system
  DegreesOfFreedom freedom;
  double moving_mass = 0;
  uint32_t free_atoms = 0;  ///< those that move by themselves
  double net_charge = 0;    ///< scaled as in SiteRecord
  double charge_squares = 0;
  double largest_charge = 0;
  Contribution tail_times_volume;
  std::vector<std::string> warnings;
  ManyBody many_body;
  Restraints restraints;
  uint32_t shells = 0;
  bool relaxes_shells = false;  ///< which have no mass
  uint32_t moving_atoms = 0;    ///< the free ones, and those of rigid bodies that are not frozen
  PmfShape pmf;

  [[nodiscard]] uint32_t site_number(uint32_t id) const {
    return site_with(topology.molecules.data(), count_of(topology.molecules), id);
  }
  [[nodiscard]] const SiteRecord& site(uint32_t id) const {
    return topology.sites[site_number(id)];
  }
  [[nodiscard]] bool has_mesh() const {
    return settings.interactions.electrostatics.method == CoulombMethod::spme;
  }
  /// Across open faces. A mesh makes the system periodic, and the pairs have to agree with it.
  [[nodiscard]] bool hides_images() const { return (is_open(boundary)) && !has_mesh(); }
  [[nodiscard]] bool has_constraints() const {
    return !topology.triangles.empty() || !topology.constraints.empty() || pmf.members > 0;
  }
  [[nodiscard]] bool has_adiabatic_shells() const { return shells > 0 && !relaxes_shells; }
  [[nodiscard]] bool searches() const { return relaxes_shells || settings.minimisation; }
  /// Such as "atom 12 (OW)", counting from 1 as the files do.
  [[nodiscard]] std::string name_of(uint32_t id) const;
};

/// Gives `cargo` the rank's block of the configuration, with its rigid bodies, which take their
/// shapes from it. Every rank calls this.
Model build_model(const System& system, const Settings& settings, const comm::Group& ranks,
                  Cargo& cargo);

}  // namespace tercet::md
