// The linear Fokker-Planck operator, without gyroradius terms. Its test-particle part is
//
//   C_T(delta f) = div (f_M D grad h),  h = delta f/f_M,
//   grad h.D.grad h = nu_D mu B (h_v - v h_mu/B)^2 + (nu_par/2) (v h_v + 2 mu h_mu)^2.
//
// It is built as the variation of that form, summed over the corners where four cells meet. So it
// is symmetric and negative, conserves particles, and its scattering in pitch conserves energy.
#pragma once

#include "plasma/vlasov/clock.hpp"

namespace tercet::plasma {

/// x/(e^x - 1): the harmonic mean of a Maxwellian over a step of x T in energy, over its first
/// value. The value at the middle would make the cold tail very stiff.
TERCET_INLINE double bernoulli(double x) { return x == 0 ? 1 : x / std::expm1(x); }

/// The Maxwellian that one species collides with on one surface.
struct Bath {
  double density, temperature;

  [[nodiscard]] TERCET_INLINE double at(double energy) const {
    const double spread = 2 * pi * temperature;
    return density * exp(-energy / temperature) / (spread * sqrt(spread));
  }
};

/// The form's factors, for a corner's own cell and the three that it meets there.
struct Couplings {
  double along_v, along_mu, across;

  [[nodiscard]] TERCET_INLINE double own() const { return -(along_v + along_mu + across); }
};

/// Where a cell meets the next in v and the next in mu. Steps are from the cell, with their signs.
struct Corner {
  double v, mu, field;
  double v_step, mu_step;
  double own_width, other_width;  ///< in mu, from the corner to either cell's point

  [[nodiscard]] TERCET_INLINE Couplings couplings(double deflection, double parallel) const {
    // Below the first point there is only a strip, with diffusion along v.
    if (mu_step == 0) return {own_width * parallel * v * v / (2 * v_step * v_step), 0, 0};
    const double d_vv = deflection * mu * field + parallel * v * v / 2;
    const double d_mu_mu = mu * (deflection * v * v / field + 2 * parallel * mu);
    const double mixed = (parallel - deflection) * mu * v / (2 * v_step * mu_step);
    return {own_width * d_vv / (v_step * v_step),
            d_mu_mu / (2 * abs(mu_step)) + mixed * (own_width - other_width),
            mixed * (own_width + other_width)};
  }
};

/// Builds the operator at one site and v.
class CollisionCell {
 public:
  TERCET_INLINE CollisionCell(const Tables& tables, const State& state, const Site& site, int k)
      : v_(tables.grid.v),
        node_(tables.nodes[site.node]),
        point_(tables.mus[site.mu]),
        k_(k),
        species_(tables.grid.species_of(site.mu)),
        first_{tables.surfaces[site.r].density, tables.surfaces[site.r].temperature_of(species_)},
        bath_(first_),
        size_(point_.weight * node_.jacobian_at(v_.at(k))) {
    const Fit& fit = state.collisions.fits[species_ * tables.grid.r.count + site.r];
    bath_ = {first_.density + fit.density, first_.temperature + fit.temperature};
    rate_ = (species_ == 0 ? tables.collisions.rates[0] : tables.collisions.rates[1]) *
            bath_.density / (bath_.temperature * sqrt(bath_.temperature));
    for (const int along_v : {-1, 1}) {
      if (!v_.holds(k + along_v)) continue;
      add_corner(along_v, -1);
      if (point_.neighbours[1].exists) add_corner(along_v, 1);
    }
    const double share = bath_.at(energy(0, 0)) / size_;
    row.restoring = {share * probe.gain.momentum, share * probe.gain.energy};
    const double* excess = tables.collisions.excess;
    add_offsets(excess == nullptr
                    ? nullptr
                    : excess + 3 * (tables.grid.by_v(tables.grid.inner_index(site)) + k) + 1);
  }

  CollisionRow row{};
  CollisionProbe probe{};
  double fastest = 0;  ///< Gershgorin's bound on the eigenvalues

 private:
  [[nodiscard]] TERCET_INLINE const MuNeighbour& neighbour(int along_mu) const {
    return point_.neighbours[along_mu > 0 ? 1 : 0];
  }

  [[nodiscard]] TERCET_INLINE double energy(int along_v, int along_mu) const {
    const double mu = along_mu == 0 ? point_.mu : neighbour(along_mu).mu;
    return square(v_.at(k_ + along_v)) / 2 + mu * node_.field;
  }

  [[nodiscard]] TERCET_INLINE double& weight(int along_v, int along_mu) {
    // NOLINTNEXTLINE(bugprone-misplaced-widening-cast)
    return row.weights[static_cast<unsigned>(along_mu + 1)][static_cast<unsigned>(along_v + 1)];
  }

  [[nodiscard]] TERCET_INLINE Corner corner_towards(int along_v, int along_mu) const {
    const double v = (v_.at(k_) + v_.at(k_ + along_v)) / 2;
    const double v_step = along_v * v_.spacing;
    const auto [exists, mu, face] = neighbour(along_mu);
    if (!exists) return {v, point_.mu / 2, node_.field, v_step, 0, point_.mu, 0};
    return {v, face, node_.field, v_step, mu - point_.mu, abs(face - point_.mu), abs(mu - face)};
  }

  TERCET_INLINE void add_corner(int along_v, int along_mu) {
    const Corner corner = corner_towards(along_v, along_mu);
    const double x = sqrt((corner.v * corner.v / 2 + corner.mu * corner.field) / bath_.temperature);
    const double error = std::erf(x);
    const double chandrasekhar =
        (error - 2 * std::numbers::inv_sqrtpi * x * exp(-x * x)) / (2 * x * x);
    const double rate = 2 * pi * v_.spacing * node_.jacobian_at(corner.v) * rate_ / (x * x * x);
    const double deflection = rate * (error - chandrasekhar);
    const Couplings alike = corner.couplings(deflection, 2 * rate * chandrasekhar);
    // Electrons are also deflected by the ions, which are at rest and take no energy.
    const Couplings all =
        corner.couplings(deflection + (species_ == 0 ? 0 : rate), 2 * rate * chandrasekhar);

    const double by_v = corner.v * corner.v_step;
    const double by_mu = corner.mu_step * corner.field;
    const double near_v = bernoulli(by_v / bath_.temperature);
    const double far_v = bernoulli(-by_v / bath_.temperature);
    const double near_mu = bernoulli(by_mu / bath_.temperature);
    const double far_mu = bernoulli(-by_mu / bath_.temperature);
    weight(0, 0) += all.own() * near_v * near_mu / size_;
    weight(along_v, 0) += all.along_v * far_v * near_mu / size_;
    weight(0, along_mu) += all.along_mu * near_v * far_mu / size_;
    weight(along_v, along_mu) += all.across * far_v * far_mu / size_;

    const double own = near_v * near_mu;
    probe.gain.momentum += own * (alike.along_v + alike.across) * corner.v_step;
    probe.gain.energy +=
        own * ((alike.along_v + alike.across) * by_v + (alike.along_mu + alike.across) * by_mu);
    fastest +=
        own * (abs(all.own()) + abs(all.along_v) + abs(all.along_mu) + abs(all.across)) / size_;
  }

  /// The operator acts on f less the bath, which is delta f and this much more.
  TERCET_INLINE void add_offsets(const double* excess) {
    const bool moved = bath_.density != first_.density || bath_.temperature != first_.temperature;
    for (int along_mu = -1; along_mu <= 1; ++along_mu) {
      for (int along_v = -1; along_v <= 1; ++along_v) {
        if (!v_.holds(k_ + along_v)) continue;
        const double there = energy(along_v, along_mu);
        const double offset = (excess == nullptr ? 0 : excess[3 * along_v + along_mu]) +
                              (moved ? first_.at(there) - bath_.at(there) : 0);
        row.bias += weight(along_v, along_mu) * offset;
        if (along_v == 0 && along_mu == 0) probe.offset = offset;
      }
    }
  }

  Axis v_;
  const Node& node_;
  const MuPoint& point_;
  int k_, species_;
  Bath first_, bath_;
  double size_;  ///< the cell's weight in an integral over velocity
  double rate_;  ///< nu-hat
};

/// Stage, by inner site and v.
TERCET_INLINE void build_collisions(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const int n = static_cast<int>(index);
  const CollisionCell cell(tables, state, grid.inner_site(n / grid.v.count), n % grid.v.count);
  state.collisions.rows[index] = cell.row;
  state.collisions.probes[index] = cell.probe;
  offer_least(*state.collisions.least_time, 1 / cell.fastest);
}

/// Stage, by species and point: this rank's part.
TERCET_INLINE void find_restoring_moments(const Tables& tables, const State& state,
                                          uint32_t index) {
  const Grid& grid = tables.grid;
  const int first = static_cast<int>(index) / grid.points() * grid.ions;
  Exchanged<Exchanged<double>> sums{};
  for (int m = first; m < first + grid.ions; ++m) {
    const int n = m * grid.points() + static_cast<int>(index) % grid.points();
    const Node& node = tables.nodes[grid.inner_site(n).node];
    const MuPoint& mu = tables.mus[m];
    for (int k = 0; k < grid.v.count; ++k) {
      const double v = grid.v.at(k);
      const auto add = [&](Exchanged<double>& sum, double restoring) {
        const double held = mu.weight * node.jacobian_at(v) * restoring;
        sum.momentum += held * v;
        sum.energy += held * (v * v / 2 + mu.mu * node.field);
      };
      const Exchanged<double> restoring = state.collisions.rows[grid.by_v(n) + k].restoring;
      add(sums.momentum, restoring.momentum);
      add(sums.energy, restoring.energy);
    }
  }
  state.collisions.responses[index] = sums;
}

/// The fitted bath stays this near the first, in the direction that makes collisions faster.
inline constexpr double coldest_bath = 0.5, densest_bath = 1.25;
/// By how much that can raise the operator's eigenvalues.
inline constexpr double fit_margin = densest_bath / coldest_bath;

/// Stage, by species and r: from the surface integrals of all ranks.
TERCET_INLINE void fit_bath(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const Surface& surface = tables.surfaces[static_cast<int>(index) % grid.r.count];
  const double temperature = surface.temperature_of(static_cast<int>(index) / grid.r.count);
  const double volume = surface.area * grid.volume() * grid.alpha.count;
  const Integrals& sums = state.surface_integrals[index];
  const double density =
      clamped(sums.particles / volume, -surface.density / 2, (densest_bath - 1) * surface.density);
  const double heat = (sums.energy / 1.5 - temperature * sums.particles) / volume;
  state.collisions.fits[index] = {
      density, greater(heat / (surface.density + density), (coldest_bath - 1) * temperature)};
}

}  // namespace tercet::plasma
