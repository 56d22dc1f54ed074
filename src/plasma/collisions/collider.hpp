// The collisions' lists of stages.
#pragma once

#include <utility>

#include "plasma/collisions/collide.hpp"
#include "plasma/collisions/operator.hpp"
#include "plasma/collisions/setup.hpp"
#include "plasma/diagnostics/measure.hpp"
#include "plasma/workshop.hpp"

namespace tercet::plasma {

/// Collisions follow each Runge-Kutta step, in as many passes as keep them stable.
template <class Shop>
class Collider {
  using V = Shop::V;
  using Real = Shop::Real;

 public:
  /// `longest_step` is in 1/Omega_i.
  Collider(Shop& shop, double longest_step) : shop_(shop), grid_(shop.tables.grid) {
    const uint64_t never = ~uint64_t{0};
    uint64_t* const least = shop.state.collisions.least_time;
    shop.memory->copy(least, &never, 1);
    build();
    shop.peers.take_least(least);
    uint64_t bits = 0;
    shop.memory->copy(&bits, least, 1);
    passes_ = collision_passes(longest_step, std::bit_cast<double>(bits), follows_temperature());
  }

  [[nodiscard]] bool follows_temperature() const { return shop_.tables.is_flux_driven(); }

  /// From the fits as they stand.
  void build() {
    const trace::Stage stage("collisions");
    const int points = grid_.species() * grid_.points();
    shop_.template each<build_collisions>(grid_.inner_sites() * grid_.v.count);
    shop_.template each<find_restoring_moments>(points);
    shop_.peers.sum(Over::mu, shop_.state.collisions.responses, points);
  }

  void fit() {
    const int surfaces = grid_.species() * grid_.r.count;
    {
      const trace::Stage stage("collisions");
      shop_.template each<integrate_site<V, Real>>(grid_.inner_sites());
      shop_.template each<integrate_surface>(surfaces);
      shop_.peers.sum(Over::both, shop_.state.surface_integrals, surfaces);
      shop_.template each<fit_bath>(surfaces);
    }
    build();
  }

  /// From the blend's array to delta f, by way of f[2].
  void step() {
    const trace::Stage stage("collisions");
    const Cells<Real>& cells = shop_.cells();
    Real* from = cells.blend;
    Real* spare = cells.f[2];
    for (int n = 0; n < passes_; ++n, std::swap(from, spare)) {
      const bool is_last = n + 1 == passes_;
      const CollisionPass<Real> pass{from, is_last ? cells.f[0] : spare, 1. / passes_, is_last};
      shop_.peers.start_mu_ghosts({from, grid_.by_cell(1)}, cells.mu_ghosts);
      shop_.template each<probe_collisions<V, Real>>(shop_.inner_columns(), pass);
      shop_.template each<sum_collision_gains<V>>(shop_.inner_columns() / grid_.ions);
      shop_.peers.sum(Over::mu, shop_.state.collisions.gains,
                      static_cast<int>(2 * gains_size(grid_)));
      shop_.peers.finish_mu_ghosts();
      shop_.template each<collide<V, Real>>(shop_.inner_columns(), pass);
    }
  }

  /// Once the field has followed.
  void tally() { shop_.template sum<collision_work<V>, add_collision_work>(shop_.inner_columns()); }

 private:
  Shop& shop_;
  const Grid& grid_;
  int passes_ = 1;
};

}  // namespace tercet::plasma
