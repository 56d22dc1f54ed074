#pragma once

#include <vector>

#include "plasma/case.hpp"
#include "plasma/equilibrium/equilibrium.hpp"
#include "plasma/split.hpp"
#include "plasma/tables.hpp"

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
  std::vector<Node> nodes;
  std::vector<Surface> surfaces;
  std::vector<MuPoint> mus;
  int first_mu = 0;  ///< of the whole grid's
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
  /// The toroidal number of one of the potential's modes.
  [[nodiscard]] double n(int mode) const {
    return static_cast<double>(grid.first_mode + mode) * grid.wedge;
  }
};

}  // namespace tercet::plasma
