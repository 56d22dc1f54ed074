#pragma once

#include <vector>

#include "plasma/case.hpp"
#include "plasma/equilibrium/equilibrium.hpp"
#include "plasma/equilibrium/reference.hpp"
#include "plasma/species.hpp"
#include "plasma/split.hpp"
#include "plasma/state.hpp"

namespace tercet::plasma {

/// The grid of a case, with all that depends on no more than theta and r, or on mu alone. It is
/// small, so a run can be sized from it.
struct Geometry {
  /// Throws InputError if the Jacobian is not positive everywhere.
  explicit Geometry(const Case& given);
  /// Of a whole geometry. Surfaces stay whole.
  [[nodiscard]] Geometry part(const Share& share) const;

  Equilibrium equilibrium;
  Grid grid;
  Features features;
  std::vector<Species> species;  ///< the ions, and electrons if they are kinetic
  std::vector<Node> nodes;
  std::vector<Surface> surfaces;
  std::vector<MuPoint> mus;
  int first_mu = 0, whole_mu;  ///< where each species' points start among all of its, and how many
  std::size_t ring_elements = 0;
  bool free_inner_wall;
  int angles;  ///< of the poloidal plane
  /// 1/(the fastest rate on the whole grid) with no potential, in R0/v_ti.
  double crossing_time;

  [[nodiscard]] Metric metric(int j, int i) const {
    return equilibrium.at(grid.r.at(i), grid.theta.at(j));
  }
  [[nodiscard]] const Node& node(const Site& site) const { return at(nodes, site.node); }
  [[nodiscard]] const Surface& surface(int i) const { return at(surfaces, i); }
  [[nodiscard]] const MuPoint& mu(int m) const { return at(mus, m); }
  [[nodiscard]] const Species& species_of(int m) const { return at(species, grid.species_of(m)); }
  /// The place of a plane of mu among those of the whole grid.
  [[nodiscard]] int whole_plane(int m) const {
    return grid.species_of(m) * whole_mu + first_mu + m % grid.ions;
  }
  [[nodiscard]] Orbit orbit(const Site& site, int k) const {
    return {grid.r.at(site.r), node(site).field, grid.v.at(k), mu(site.mu).mu};
  }
  /// The toroidal number of one of the potential's modes.
  [[nodiscard]] double n(int mode) const {
    return static_cast<double>(grid.first_mode + mode) * grid.wedge;
  }
};

/// By species.
std::vector<Reference> references_of(const Case& given, const Geometry& geometry);

}  // namespace tercet::plasma
