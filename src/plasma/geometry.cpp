#include "plasma/geometry.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/errors.hpp"
#include "plasma/equilibrium/profiles.hpp"
#include "plasma/field/gyroaverage.hpp"
#include "plasma/vlasov/clock.hpp"

namespace tercet::plasma {
namespace {

/// The speed across the field for which the dissipation is scaled, in rho_i v_ti/R0.
constexpr double drift_speed = 10;

Grid grid_of(const Case& given) {
  const double a = given.equilibrium.inverse_rho_star;
  const Case::Domain& domain = given.domain;
  Grid grid{Axis::between(domain.r.low * a, domain.r.high * a, given.grid.r),
            Axis::between(-pi, pi, given.grid.theta),
            Axis::between(0, 2 * pi / domain.wedge, given.grid.alpha),
            Axis::between(-domain.v_max, domain.v_max, given.grid.v),
            static_cast<int>(given.grid.mu) * (given.has_kinetic_electrons() ? 2 : 1),
            static_cast<int>(given.grid.mu)};
  grid.wedge = static_cast<int>(domain.wedge);
  grid.solved = {0, grid.theta.count};
  const bool linear = given.run == Run::linear;
  grid.first_mode = linear || !given.field.zonal_flows ? 1 : 0;
  // The two-thirds rule: products of the harmonics kept alias only into those that are not.
  grid.modes = linear ? 1 : grid.alpha.count / 3 + 1 - grid.first_mode;
  grid.by_modes = Divisor(greater(grid.modes, 1));
  return grid;
}

/// mu = u^2/2, with u at the zeros of J0(K u). This is the trapezoidal rule of a disc: it is exact
/// for wavenumbers up to 2 K in u. Gauss and Legendre's rule needs half as many points again to
/// follow what the drifts mix in mu, since it spends many of them in the empty tail.
std::vector<MuPoint> mu_points(const Grid& grid, double u_max) {
  const double wavenumber = pi * (grid.ions + 0.25) / u_max;
  std::vector<MuPoint> points;
  double face = 0;
  for (int m = 0; m < grid.ions; ++m) {
    double zero = pi * (m + 0.75);
    for (int pass = 0; pass < 4; ++pass)
      zero += std::cyl_bessel_j(0., zero) / std::cyl_bessel_j(1., zero);
    const double width = 2 / square(wavenumber * std::cyl_bessel_j(1., zero));
    points.push_back({square(zero / wavenumber) / 2, 2 * pi * grid.v.spacing * width});
    if (m > 0) {
      at(points, m - 1).neighbours[1] = {true, at(points, m).mu, face};
      at(points, m).neighbours[0] = {true, at(points, m - 1).mu, face};
    }
    face += width;
  }
  return points;
}

/// The curl of b is taken with the grid's differences, so that its own divergence vanishes.
Node magnetic_node(const Geometry& geometry, const Site& site) {
  const Grid& grid = geometry.grid;
  const auto in_r =
      Five<Metric>::from([&](int d) { return geometry.metric(site.theta, site.r + d); });
  const auto in_theta =
      Five<Metric>::from([&](int d) { return geometry.metric(site.theta + d, site.r); });
  const auto slope = [](const Five<Metric>& along, const Axis& axis, double Metric::* part) {
    return Five<double>::from([&](int d) { return along[d].*part; }).slope(axis.inverse_spacing);
  };
  const Metric& own = in_r[0];
  const Components curl{
      slope(in_theta, grid.theta, &Metric::b_alpha), -slope(in_r, grid.r, &Metric::b_alpha),
      slope(in_r, grid.r, &Metric::b_theta) - slope(in_theta, grid.theta, &Metric::b_r)};
  const Species& species = geometry.species_of(site.mu);
  const double drift = species.drift();
  Node node{.b = {drift * own.b_r, drift * own.b_theta, drift * own.b_alpha},
            .curl = {drift * curl.r, drift * curl.theta, drift * curl.alpha}};
  node.field = own.field;
  node.root_g = own.root_g;
  node.flux_slope = species.speed() * geometry.equilibrium.flux_slope(grid.r.at(site.r));
  node.jacobian = own.root_g * own.field;
  node.jacobian_by_v = species.orbit_width() *
                       (own.b_r * curl.r + own.b_theta * curl.theta + own.b_alpha * curl.alpha);
  return node;
}

void add_damping(const Geometry& geometry, const Case& whole, const Site& site, Node& node) {
  const Case::Dissipation& given = whole.dissipation;
  const Grid& grid = geometry.grid;
  const double r = grid.r.at(site.r);
  const double q = geometry.equilibrium.q(r);
  const double unit = geometry.equilibrium.major_radius();
  const double weight = node.jacobian / 12 / unit;
  // No radial difference reaches past a wall, so none lets particles through.
  const bool inside = grid.r.holds(site.r - 1) && grid.r.holds(site.r + 1);
  node.smoothing = {
      inside ? weight * given.r * drift_speed / grid.r.spacing : 0,
      weight * given.theta * geometry.species_of(site.mu).speed() / (q * grid.theta.spacing),
      grid.alpha.count > 1 ? weight * given.alpha * drift_speed * q / (r * grid.alpha.spacing) : 0};
  const auto layer = [&](int cells_from_wall, double rate, double width) {
    const double depth = (cells_from_wall + 0.5) / grid.r.count;
    return depth > 0 && depth < width ? rate / unit * square(1 - depth / width) : 0;
  };
  const int from_outer = grid.r.count - 1 - site.r;
  node.buffer_rate = layer(lesser(site.r, from_outer), given.buffer_rate, given.buffer_width);
  node.sink_rate = layer(from_outer, whole.sink.rate, whole.sink.width);
  // The outer buffer takes heat as the sink does, and is counted with it.
  if (whole.is_flux_driven() && from_outer < site.r)
    node.sink_rate += std::exchange(node.buffer_rate, 0);
}

std::vector<Node> nodes_of(const Geometry& geometry, const Case& given) {
  const Grid& grid = geometry.grid;
  const int count = grid.species() * grid.nodes();
  const auto site_of = [&](int n) {
    return grid.any_site(n / grid.nodes() * grid.ions * grid.nodes() + n % grid.nodes());
  };
  std::vector<Node> nodes(size_of(count));
#pragma omp parallel for
  for (int n = 0; n < count; ++n) {
    at(nodes, n) = magnetic_node(geometry, site_of(n));
    add_damping(geometry, given, site_of(n), at(nodes, n));
  }
  for (int n = 0; n < count; ++n) {
    Node& node = at(nodes, n);
    const Site site = site_of(n);
    node.mirror =
        flow_of(grid, nodes.data(), site, [&](int away) { return at(nodes, n + away).field; }, 0.);
    if (node.jacobian > abs(node.jacobian_by_v) * given.domain.v_max) continue;
    throw InputError(fmt::format(
        "the phase-space Jacobian is not positive at r/a = {:.3g}: orbits are too wide for "
        "gyrokinetics; raise equilibrium.inverse_rho_star or q, or lower domain.v_max",
        grid.r.at(site.r) / geometry.equilibrium.minor_radius()));
  }
  return nodes;
}

/// Six points to the shortest poloidal wavelength, within reason.
int plane_angles(const Geometry& geometry, const Case& given) {
  double n = geometry.n(geometry.grid.modes - 1);
  for (const uint32_t mode : given.domain.modes) n = greater<double>(n, mode);
  double q = 0;
  for (const Surface& surface : geometry.surfaces) q = greater(q, surface.q);
  return 2 * static_cast<int>(clamped(3 * n * q, 64., 1024.)) + 1;
}

void place_rings(Geometry& geometry) {
  const Grid& grid = geometry.grid;
  geometry.ring_elements = 0;
  for (MuPoint& point : geometry.mus) {
    point.rings = static_cast<std::ptrdiff_t>(geometry.ring_elements);
    geometry.ring_elements += size_of(grid.points(), 2 * point.reach + 1, grid.modes);
  }
}

double crossing_time_of(const Geometry& geometry) {
  const Grid& grid = geometry.grid;
  double fastest = 0;
  // The rate is convex in mu.
  for (const int m : {0, grid.ions - 1, grid.mu - grid.ions, grid.mu - 1}) {
    for (int point = 0; point < grid.points(); ++point) {
      const Node& node = geometry.node(grid.inner_site(m * grid.points() + point));
      fastest = greater(fastest, fastest_rate(grid, node, Flow<double>{}, geometry.mu(m).mu));
    }
  }
  return 1 / (fastest * geometry.equilibrium.major_radius());
}

}  // namespace

Geometry::Geometry(const Case& given)
    : equilibrium(given.equilibrium),
      grid(grid_of(given)),
      features{given.precision, given.collisions.nu_star > 0},
      species(1),
      mus(mu_points(grid, given.domain.v_max)),
      whole_mu(grid.ions),
      free_inner_wall(given.run != Run::zonal) {
  if (grid.has_electrons()) species.push_back(Species::electrons(given));
  nodes = nodes_of(*this, given);
  double widest_ring = 0;
  for (int i = 0; i < grid.r.count; ++i) {
    const double x = grid.r.at(i) / equilibrium.minor_radius();
    Surface surface{equilibrium.q(grid.r.at(i)),
                    Profile::density(given).at(x),
                    Profile::temperature(given).at(x),
                    0,
                    Profile::electron_temperature(given).at(x),
                    equilibrium.strongest_field(grid.r.at(i))};
    for (int j = 0; j < grid.theta.count; ++j) {
      const Metric m = metric(j, i);
      surface.area += m.root_g;
      widest_ring = greater(widest_ring, sqrt(m.g_rr / m.field));
    }
    surfaces.push_back(surface);
  }
  for (MuPoint& point : mus) point.reach = ring_reach(grid, widest_ring * sqrt(2 * point.mu));
  for (int m = grid.ions; m < grid.mu; ++m) {
    MuPoint point = mu(m - grid.ions);
    point.reach = 0;
    point.charge = species.back().charge;
    point.temperature = species.back().temperature;
    mus.push_back(point);
  }
  place_rings(*this);
  angles = plane_angles(*this, given);
  crossing_time = crossing_time_of(*this);
}

Geometry Geometry::part(const Share& share) const {
  Geometry part = *this;
  part.grid.theta = grid.theta.part(share.theta);
  part.grid.ions = share.mu.count;
  part.grid.mu = grid.species() * share.mu.count;
  part.features.shares_mu = share.mu.count < whole_mu;
  part.grid.solved = share.solved;
  part.grid.exchanges = share.exchanges;
  part.nodes.clear();
  part.mus.clear();
  for (int m = 0; m < grid.mu; m += grid.ions) {
    const auto node = nodes.begin() + grid.site(m, share.theta.first - ghosts, -ghosts).node;
    part.nodes.insert(part.nodes.end(), node, node + part.grid.nodes());
    const auto point = mus.begin() + m + share.mu.first;
    part.mus.insert(part.mus.end(), point, point + share.mu.count);
  }
  part.first_mu = share.mu.first;
  place_rings(part);
  return part;
}

std::vector<Reference> references_of(const Case& given, const Geometry& geometry) {
  std::vector<Reference> references;
  references.reserve(geometry.species.size());
  for (const Species& species : geometry.species) references.emplace_back(given, species);
  return references;
}

}  // namespace tercet::plasma
