// The field's list of stages.
#pragma once

#include "plasma/field/trapped.hpp"
#include "plasma/workshop.hpp"

namespace tercet::plasma {

/// The harmonics of the potential and of its gyro-averages, for the state that a Runge-Kutta stage
/// reads. It leaves the arrays by alpha as they were.
template <class Loops, class Shop>
void solve_field(Shop& shop, unsigned stage) {
  const Grid& grid = shop.tables.grid;
  const State& state = shop.state;
  Peers& peers = shop.peers;
  const int amplitudes = grid.points() * grid.modes;

  Loops::transform(shop, {state.moments[stage % 2].density, state.density_modes, grid.mu});
  if (grid.has_electrons()) {
    shop.template each<find_trapped_density<typename Shop::V, typename Shop::Real>>(
        shop.inner_columns() / 2, stage);
    Loops::transform(shop, {state.trapped.density, state.trapped.modes, grid.ions});
  }
  shop.template each<deposit>(grid.mu * amplitudes);
  if (shop.tables.bands != nullptr && peers.group(Over::mu).alone()) {
    Loops::sum_and_solve_bands(shop);
  } else {
    shop.template each<sum_deposits>(amplitudes);
    peers.sum(Over::mu, state.charge, amplitudes);
    if (grid.solved.count < grid.theta.count) shop.template each<clear_potential>(amplitudes);
    if (shop.tables.bands != nullptr) {
      Loops::solve_bands(shop);
    } else {
      shop.template each<respond>(grid.solved.count * grid.r.count * grid.modes);
    }
    peers.sum(Over::mu, state.potential, amplitudes);
  }
  if (grid.has_zonal_mode()) {
    Loops::template each_by_crew<average_over_surface>(shop, grid.r.count);
    peers.sum(Over::theta, state.surface_mean, grid.r.count);
    Loops::template each_by_crew<add_zonal_response>(shop, grid.points());
  }

  shop.template each<average_over_ring>(grid.mu * amplitudes);
  if (!grid.exchanges) return;
  peers.swap_ghosts({state.ring_modes, grid.modes});
  shop.template each<twist_ring_ghosts>(grid.mu * 2 * ghosts * grid.plane() * grid.modes);
}

}  // namespace tercet::plasma
