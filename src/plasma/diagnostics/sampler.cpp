#include "plasma/diagnostics/sampler.hpp"

#include <cstring>

#include "plasma/diagnostics/measure.hpp"

namespace tercet::plasma {
namespace {

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

/// The polynomial through the nearest `count` values, at a place counted in cells.
double interpolated(const std::vector<double>& values, double place, int count) {
  const int first = clamped(static_cast<int>(std::floor(place + 1 - count / 2.)), 0,
                            static_cast<int>(values.size()) - count);
  double sum = 0;
  for (int k = 0; k < count; ++k) {
    sum += lagrange_weight(place - first, k, count) * at(values, first + k);
  }
  return sum;
}

/// Fourth-order derivatives, one-sided at the ends.
std::vector<double> slopes_of(const std::vector<double>& values, const Axis& axis) {
  std::vector<double> slopes;
  slopes.reserve(values.size());
  for (int i = 0; i < axis.count; ++i) {
    slopes.push_back(Five<double>::from([&](int d) {
                       return axis.holds(i + d) ? at(values, i + d)
                                                : interpolated(values, i + d, 5);
                     }).slope(axis.inverse_spacing));
  }
  return slopes;
}

/// A ratio to the temperature gradient means nothing where R0/L_T is next to zero.
double unless_flat(double ratio, double gradient) {
  return abs(gradient) > 0.01 ? ratio : no_value;
}

/// For a type made of doubles.
template <class T>
std::vector<T> summed(const comm::Group& ranks, std::vector<T> values) {
  if (ranks.alone() || values.empty()) return values;
  std::vector<double> numbers(values.size() * sizeof(T) / sizeof(double));
  std::memcpy(numbers.data(), values.data(), std::span(values).size_bytes());
  ranks.reduce(std::span(numbers));
  std::memcpy(static_cast<void*>(values.data()), numbers.data(), std::span(values).size_bytes());
  return values;
}

/// Ranks with the same planes have the same potential, so only the first of them counts it.
bool counts_potential(const Peers& peers) { return peers.group(Over::mu).first(); }

std::vector<Integrals> whole_integrals(const Peers& peers, std::vector<Integrals> own) {
  std::vector<double> least;
  for (Integrals& part : own) {
    least.push_back(part.least_f);
    if (!counts_potential(peers)) part.potential = part.field_energy = 0;
  }
  peers.group(Over::both).reduce(std::span(least), comm::Reduction::least);
  std::vector<Integrals> whole = summed(peers.group(Over::both), std::move(own));
  for (std::size_t i = 0; i < whole.size(); ++i) whole[i].least_f = least[i];
  return whole;
}

}  // namespace

Axes axes_of(const Geometry& geometry) {
  const Grid& grid = geometry.grid;
  const Equilibrium& equilibrium = geometry.equilibrium;
  Axes axes;
  for (int mode = 0; mode < grid.modes; ++mode) {
    axes.n.push_back(static_cast<uint32_t>(geometry.n(mode)));
  }
  for (int k = 0; k <= grid.r.count / 2; ++k) {
    axes.k_r.push_back(2 * pi * k / (grid.r.count * grid.r.spacing));
  }
  for (int k = 0; k < geometry.angles; ++k) axes.angle.push_back(plane_angle(k, geometry.angles));
  for (int i = 0; i < grid.r.count; ++i) {
    axes.r.push_back(grid.r.at(i) / equilibrium.minor_radius());
    axes.area.push_back(2 * pi * geometry.surface(i).area * grid.theta.spacing /
                        square(equilibrium.minor_radius()));
    for (const double angle : axes.angle) {
      const Metric metric = equilibrium.at(grid.r.at(i), angle);
      axes.major_radius.push_back(metric.major_radius / equilibrium.major_radius());
      axes.height.push_back(metric.height / equilibrium.major_radius());
    }
  }
  return axes;
}

// f_M counts with its exact moments, so that the velocity grid's error stays out of the gradients.
Sampler::Sampler(const Case& given, const Model& model, const comm::Group& ranks)
    : geometry_(model.geometry), averaged_(given.output.r), axes_(axes_of(geometry_)) {
  const Grid& grid = geometry_.grid;
  for (int species = 0; species < grid.species(); ++species) {
    for (const Surface& surface : geometry_.surfaces) {
      const double volume = ranks.first() ? surface.area * grid.volume() * grid.alpha.count : 0;
      const double particles = volume * surface.density;
      shells_.push_back({volume, particles, 1.5 * particles * surface.temperature_of(species)});
    }
  }
  const Tables tables{.grid = grid, .reference = model.reference.data()};
  for (int n = 0; n < grid.inner_sites(); ++n) {
    const Site site = grid.inner_site(n);
    const Node& node = geometry_.node(site);
    const MuPoint& mu = geometry_.mu(site.mu);
    Shell& shell = at(shells_, grid.species_of(site.mu) * grid.r.count + site.r);
    if (geometry_.whole_plane(site.mu) == 0) {
      shell.g_rr +=
          geometry_.metric(site.theta, site.r).g_rr * node.root_g / geometry_.surface(site.r).area;
    }
    for (int k = 0; k < grid.v.count; ++k) {
      const double v = grid.v.at(k);
      const double more =
          mu.weight * grid.volume() * grid.alpha.count * node.jacobian_at(v) *
          (tables.reference_at(site.index, k) - at(model.maxwellian, grid.by_v(site.index) + k));
      shell.particles += more;
      shell.momentum += more * v;
      shell.field_momentum += more * v * node.field;
      shell.energy += more * (v * v / 2 + mu.mu * node.field);
    }
  }
  shells_ = summed(ranks, shells_);
}

Sample Sampler::sample(Backend& backend) {
  backend.measure();
  const State& state = backend.state();
  const Clock clock = backend.read(state.clock).front();
  const Peers& peers = backend.peers();
  const auto integrals =
      whole_integrals(peers, backend.read(state.surface_integrals, shells_.size()));
  Sample sample{.time = clock.time, .steps = clock.steps, .time_step = clock.allowed};
  add_profiles(integrals, sample);
  if (geometry_.grid.has_electrons()) add_electrons(integrals, sample);
  add_transport(integrals, sample);
  add_spectra(backend, sample);
  sample.budget =
      budget(integrals, summed(peers.group(Over::both), backend.read(state.tallies)).front());
  sample.log_reduction = past_.sampled_log_reduction = past_.log_reduction;
  past_.time = clock.time;
  return sample;
}

void Sampler::note_scaling(double factor) {
  past_.log_reduction -= log(factor);
  past_.invariants.reset();
}

void Sampler::add_profiles(const std::vector<Integrals>& integrals, Sample& sample) const {
  const Axis& r = geometry_.grid.r;
  const double a = geometry_.equilibrium.minor_radius();
  std::vector<double> potential;
  for (int i = 0; i < r.count; ++i) {
    const Shell& shell = at(shells_, i);
    const Integrals& own = at(integrals, i);
    sample.heat_flux.push_back(own.heat_flux / shell.volume * a * a);
    sample.neoclassical_heat_flux.push_back(own.neoclassical_heat_flux / shell.volume * a * a);
    sample.density.push_back((shell.particles + own.particles) / shell.volume);
    sample.temperature.push_back((shell.energy + own.energy) /
                                 (1.5 * (shell.particles + own.particles)));
    sample.parallel_flow.push_back((shell.momentum + own.momentum) /
                                   (shell.particles + own.particles));
    potential.push_back(-own.potential);
    sample.particle_flux.push_back(own.particle_flux / shell.volume * a * a);
  }
  sample.radial_field = slopes_of(potential, r);
  sample.central_radial_field = interpolated(sample.radial_field, (r.count - 1) / 2., 4);
}

void Sampler::add_electrons(const std::vector<Integrals>& integrals, Sample& sample) const {
  const double unit = geometry_.species.back().temperature;
  const double a = geometry_.equilibrium.minor_radius();
  for (std::size_t n = axes_.r.size(); n < shells_.size(); ++n) {
    const Shell& shell = shells_[n];
    const Integrals& own = integrals[n];
    const double particles = shell.particles + own.particles;
    sample.electron_density.push_back(particles / shell.volume);
    sample.electron_temperature.push_back(unit * (shell.energy + own.energy) / (1.5 * particles));
    sample.electron_heat_flux.push_back(unit * own.heat_flux / shell.volume * a * a);
  }
}

// chi = Q/(n <|grad r|^2> (-dT/dr))
void Sampler::add_transport(const std::vector<Integrals>& integrals, Sample& sample) const {
  const Axis& r = geometry_.grid.r;
  const Equilibrium& equilibrium = geometry_.equilibrium;
  const std::vector<double> slopes = slopes_of(sample.temperature, r);
  const std::vector<double> density_slopes = slopes_of(sample.density, r);
  std::vector<double> drives;
  for (int i = 0; i < r.count; ++i) {
    const Shell& shell = at(shells_, i);
    const double density = at(sample.density, i);
    const double temperature = at(sample.temperature, i);
    const double gradient = -equilibrium.major_radius() * at(slopes, i) / temperature;
    const double drive = -equilibrium.minor_radius() * density * shell.g_rr * at(slopes, i);
    drives.push_back(drive);
    sample.temperature_gradient.push_back(gradient);
    sample.chi.push_back(unless_flat(at(sample.heat_flux, i) / drive, gradient));
    sample.neoclassical_chi.push_back(
        unless_flat(at(sample.neoclassical_heat_flux, i) / drive, gradient));
    const double flow =
        (shell.field_momentum + at(integrals, i).field_momentum) / (density * shell.volume);
    const double force = flow * equilibrium.flux_slope(r.at(i)) / equilibrium.current(r.at(i)) +
                         temperature * at(density_slopes, i) / density - at(sample.radial_field, i);
    sample.flow_coefficient.push_back(unless_flat(1 + force / at(slopes, i), gradient));
  }
  add_means(sample, drives);
}

void Sampler::add_means(Sample& sample, const std::vector<double>& drives) const {
  const auto mean = [&](const std::vector<double>& values) {
    double volume = 0;
    double sum = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!averaged_.holds(axes_.r[i])) continue;
      volume += shells_[i].volume;
      sum += shells_[i].volume * values[i];
    }
    return values.empty() ? 0 : sum / volume;
  };
  const double gradient = sample.mean_temperature_gradient = mean(sample.temperature_gradient);
  sample.mean_heat_flux = mean(sample.heat_flux);
  sample.mean_neoclassical_heat_flux = mean(sample.neoclassical_heat_flux);
  sample.mean_chi = unless_flat(sample.mean_heat_flux / mean(drives), gradient);
  sample.mean_neoclassical_chi =
      unless_flat(sample.mean_neoclassical_heat_flux / mean(drives), gradient);
  sample.mean_particle_flux = mean(sample.particle_flux);
  sample.mean_flow_coefficient = mean(sample.flow_coefficient);
  sample.mean_electron_heat_flux = mean(sample.electron_heat_flux);
}

void Sampler::add_spectra(Backend& backend, Sample& sample) const {
  const Grid& grid = geometry_.grid;
  auto sums = backend.read(backend.state().mode_sums, size_of(grid.r.count, grid.modes));
  if (!counts_potential(backend.peers())) std::ranges::fill(sums, ModeSums{});
  sums = summed(backend.peers().group(Over::both), sums);
  double area = 0;
  for (const Surface& surface : geometry_.surfaces) area += surface.area;
  const double interval = sample.time - past_.time.value_or(sample.time);
  for (int mode = 0; mode < grid.modes; ++mode) {
    ModeSums all{};
    for (int i = 0; i < grid.r.count; ++i) {
      const ModeSums& own = at(sums, by_mode(grid, i, mode));
      all.power += own.power;
      all.earlier_norm += own.earlier_norm;
      all.overlap += own.overlap;
    }
    sample.mode_power.push_back(grid.multiplicity(mode) * all.power / area);
    // The overlap over the earlier norm is exp((gamma - i omega) interval).
    const bool known = interval > 0 && all.earlier_norm > 0;
    const double growth = log(std::hypot(all.overlap.re, all.overlap.im) / all.earlier_norm) +
                          past_.log_reduction - past_.sampled_log_reduction;
    sample.growth_rate.push_back(known ? growth / interval : no_value);
    sample.frequency.push_back(known ? -std::atan2(all.overlap.im, all.overlap.re) / interval
                                     : no_value);
  }
  const auto powers =
      backend.read(backend.state().radial_power, size_of(axes_.k_r.size(), grid.modes));
  sample.radial_power.resize(axes_.k_r.size());
  for (std::size_t n = 0; n < powers.size(); ++n) {
    sample.radial_power[n / size_of(grid.modes)] += powers[n];
  }
}

Budget Sampler::budget(const std::vector<Integrals>& integrals, const Tallies& tallies) {
  Budget budget{
      .particle_gains = tallies.particles, .energy_gains = tallies.energy, .least_f = infinity};
  for (const Shell& shell : shells_) budget.total_particles += shell.particles;
  for (std::size_t n = 0; n < integrals.size(); ++n) {
    const Integrals& own = integrals[n];
    budget.particles += own.particles;
    budget.kinetic_energy += geometry_.species[n / axes_.r.size()].temperature * own.energy;
    budget.field_energy += own.field_energy;
    budget.square_norm += own.square_norm;
    budget.negative_particles += own.negative;
    budget.least_f = lesser(budget.least_f, own.least_f);
  }
  const double particles = budget.particles - tallies.particles.total();
  const double energy = budget.kinetic_energy + budget.field_energy - tallies.energy.total();
  if (!past_.invariants) past_.invariants = {particles, energy};
  budget.particle_error = particles - past_.invariants->front();
  budget.energy_error = energy - past_.invariants->back();
  return budget;
}

}  // namespace tercet::plasma
