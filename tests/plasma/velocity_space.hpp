// Steps without orbits, so that each point of space keeps to itself, and integrals over velocity.
#pragma once

#include <algorithm>

#include "rig.hpp"

namespace tercet::plasma {

/// A cell's velocity and Maxwellian, in the local temperature of its species.
struct Particle {
  double v, energy, maxwellian;
};

class StillRig : public Rig {
 public:
  using Function = std::function<double(const Cell&, const Particle&)>;

  /// The case must have a time.step.
  StillRig(const Case& given, const Device& device) : Rig(given, device, stop_orbits) {}

  [[nodiscard]] Particle particle(const Cell& cell) const {
    const Surface& surface = geometry().surface(cell.r);
    const double temperature = surface.temperature_of(grid().species_of(cell.mu));
    const Orbit orbit = geometry().orbit(cell, cell.v);
    const double energy = orbit.energy() / temperature;
    return {orbit.v / sqrt(temperature), energy,
            surface.density * exp(-energy) / std::pow(2 * pi * temperature, 1.5)};
  }

  void set(const Function& value) const {
    set_distribution([&](const Cell& cell) { return value(cell, particle(cell)); });
  }

  void step() const { backend().advance_to(1e9, 1); }

  /// By theta, r and alpha: the integral over one species' velocities, times root_g.
  [[nodiscard]] std::vector<double> integrals(const Function& value, int species = 0) const {
    std::vector<double> sums(size_of(grid().points(), grid().alpha.count));
    each_cell([&](const Cell& cell) {
      if (grid().species_of(cell.mu) != species) return;
      at(sums, grid().by_alpha(grid().point_of(cell)) + cell.alpha) +=
          geometry().mu(cell.mu).weight * jacobian(cell) * value(cell, particle(cell));
    });
    return sums;
  }

  /// The most that a moment of delta f has changed at any point since `before`, over the moment's
  /// size without signs.
  [[nodiscard]] double largest_change(const std::vector<double>& before,
                                      double (*moment)(const Particle&), int species = 0) const {
    const std::vector<double> now = distribution();
    const auto changes =
        integrals([&](const Cell& c,
                      const Particle& p) { return moment(p) * (now[index(c)] - before[index(c)]); },
                  species);
    const auto sizes = integrals(
        [&](const Cell& c, const Particle& p) { return std::abs(moment(p) * now[index(c)]); },
        species);
    double largest = 0;
    for (std::size_t n = 0; n < sizes.size(); ++n) {
      if (std::isnan(changes[n])) return infinity;
      if (changes[n] != 0) largest = std::max(largest, std::abs(changes[n]) / sizes[n]);
    }
    return largest;
  }

 private:
  static void stop_orbits(Model& model) {
    freeze_field(model);
    for (Node& node : model.geometry.nodes) {
      node.curl = {};
      node.mirror = {};
      node.flux_slope = 0;
    }
  }
};

inline double density_of(const Particle& /*particle*/) { return 1; }
inline double momentum_of(const Particle& particle) { return particle.v; }
inline double energy_of(const Particle& particle) { return particle.energy; }

}  // namespace tercet::plasma
