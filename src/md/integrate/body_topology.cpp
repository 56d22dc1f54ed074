#include "md/integrate/body_topology.hpp"

#include <fmt/format.h>

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <span>

#include "md/integrate/rigid_bodies.hpp"

namespace tercet::md {
namespace {

/// A moment this much smaller than the largest is that of a line, given to a few decimals.
constexpr double negligible_moment = 1e-5;

struct Point {
  Vec3d position, velocity;
  Site site;
};

/// The eigenvectors of a symmetric matrix as right-handed rows, by rising eigenvalue.
Mat3d principal_axes(const Mat3d& m) {
  Eigen::Matrix3d matrix;
  matrix << m.x.x, m.x.y, m.x.z, m.y.x, m.y.y, m.y.z, m.z.x, m.z.y, m.z.z;
  const Eigen::Matrix3d v = Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>(matrix).eigenvectors();
  const Vec3d first{v(0, 0), v(1, 0), v(2, 0)};
  const Vec3d second{v(0, 1), v(1, 1), v(2, 1)};
  return {first, second, cross(first, second)};
}

Vec3d moments_about(const Mat3d& axes, const Mat3d& inertia) {
  return {dot(axes.x * inertia, axes.x), dot(axes.y * inertia, axes.y),
          dot(axes.z * inertia, axes.z)};
}

/// One frozen site is a pivot, frozen sites on a line are a hinge, and any more fix the body.
Body body_of(const std::vector<Point>& points) {
  BodyRecord record{};
  BodyState state{};
  const auto pivot = std::ranges::find_if(points, [](const Point& p) { return p.site.frozen; });
  if (pivot != points.end()) {
    state.centre = pivot->position;
  } else {
    for (const Point& point : points) record.mass += point.site.mass;
    for (const auto& [position, velocity, site] : points) {
      state.centre = state.centre + site.mass / record.mass * position;
      state.velocity = state.velocity + site.mass / record.mass * velocity;
    }
  }
  Mat3d inertia{};
  Mat3d pins{};
  Vec3d spin{};
  for (const auto& [position, velocity, site] : points) {
    const Vec3d arm = position - state.centre;
    inertia = inertia + point_inertia(site.mass, arm);
    if (site.frozen) {
      pins = pins + point_inertia(1, arm);
    } else {
      spin = spin + site.mass * cross(arm, velocity - state.velocity);
    }
  }
  state.axes = principal_axes(trace(pins) > 0 ? pins : inertia);
  const Vec3d moments = moments_about(state.axes, inertia);
  const Vec3d pinning = moments_about(state.axes, pins);
  const auto turns = [&](int axis) {
    return moments[axis] > negligible_moment * largest_of(moments) &&
           pinning[axis] <= negligible_moment * largest_of(pinning);
  };
  const auto inverse = [&](int axis) { return turns(axis) ? 1 / moments[axis] : 0; };
  const auto spin_about = [&](int axis, Vec3d along) { return turns(axis) ? dot(spin, along) : 0; };
  record.inverse_inertia = {inverse(0), inverse(1), inverse(2)};
  state.spin = {spin_about(0, state.axes.x), spin_about(1, state.axes.y),
                spin_about(2, state.axes.z)};
  return {record, state};
}

/// Each site is taken at its image nearest to the one before, so a body may span the cell.
std::vector<Point> points_of(const Molecule& molecule, const std::vector<uint32_t>& members,
                             uint32_t first, const Cargo& cargo, const Cell& cell) {
  std::vector<Point> points;
  for (const uint32_t member : members) {
    Vec3d position = cargo.positions[first + member];
    if (!points.empty()) {
      position = points.back().position + cell.wrapped(position - points.back().position);
    }
    points.push_back({position,
                      cargo.velocities.empty() ? Vec3d{} : cargo.velocities[first + member],
                      molecule.sites[member]});
  }
  return points;
}

/// Rounded coordinates bend some copies of a linear body. If one is straight, all count as so.
void straighten(std::span<Body> copies, const comm::Group& ranks) {
  const auto straight = [](const Body& body) { return !(body.record.inverse_inertia.x > 0); };
  if (!ranks.any(std::ranges::any_of(copies, straight))) return;
  for (Body& body : copies) body.record.inverse_inertia.x = body.state.spin.x = 0;
}

/// Adds what the copies of one body, on all ranks, give the model.
void take_stock(Model& model, const Molecule& molecule, std::span<const Body> copies,
                const comm::Group& ranks) {
  std::array<double, 3> first{};
  if (!copies.empty() && copies.front().record.number == model.bodies) {
    const auto [x, y, z] = copies.front().record.inverse_inertia;
    first = {x, y, z};
  }
  ranks.reduce(std::span<double>(first));
  const Vec3d shape{first[0], first[1], first[2]};
  std::array<double, 4> sums{};
  auto& [misshapen, turns, moves, mass] = sums;
  for (const auto& [record, state] : copies) {
    misshapen += norm(shape - record.inverse_inertia) <= 0.05 * norm(shape) ? 0 : 1;
    for (int axis = 0; axis < 3; ++axis) turns += record.inverse_inertia[axis] > 0 ? 1 : 0;
    moves += record.mass > 0 ? 3 : 0;
    mass += record.mass;
  }
  ranks.reduce(std::span<double>(sums));
  model.bodies += molecule.copies;
  model.freedom.rotational += static_cast<int64_t>(turns);
  model.freedom.body_translational += static_cast<int64_t>(moves);
  model.freedom.total += static_cast<int64_t>(turns + moves);
  model.moving_mass += mass;
  if (misshapen == 0) return;
  model.warnings.push_back(
      fmt::format("{:.0f} rigid bodies of '{}' differ in shape from the first; each keeps the "
                  "shape that it starts with",
                  misshapen, molecule.name));
}

void add_patterns(Topology& topology, std::vector<std::vector<uint32_t>> bodies) {
  const uint32_t first_site = topology.molecules.back().first_site;
  std::ranges::sort(bodies, {}, [](const auto& members) { return std::ranges::min(members); });
  for (const auto& members : bodies) {
    const uint32_t leader = first_site + std::ranges::min(members);
    topology.bodies.add(leader, {count_of(topology.body_members.records), count_of(members)});
    for (const uint32_t member : members)
      topology.body_members.add(leader, {{first_site + member}});
  }
}

}  // namespace

void add_bodies(Model& model, const Molecule& molecule, const Cell& cell, const comm::Group& ranks,
                Cargo& cargo) {
  if (molecule.rigid_bodies.empty()) return;
  add_patterns(model.topology, molecule.rigid_bodies);
  cargo.offsets.resize(cargo.positions.size());
  const MoleculeRun run = model.topology.molecules.back();
  const uint32_t begin = std::max(run.first_atom, cargo.first_atom);
  const uint32_t end = std::min(model.atoms, cargo.first_atom + count_of(cargo.positions));
  std::vector<Body> all;
  for (const auto& members : molecule.rigid_bodies) {
    const std::size_t earlier = all.size();
    for (uint32_t id = begin; id < end; id += run.sites) {
      const uint32_t first = id - cargo.first_atom;
      const auto points = points_of(molecule, members, first, cargo, cell);
      auto& [record, state] = all.emplace_back(body_of(points));
      record.leader = id + std::ranges::min(members);
      record.number = model.bodies + (id - run.first_atom) / run.sites;
      for (std::size_t k = 0; k < members.size(); ++k) {
        cargo.offsets[first + members[k]] =
            (points[k].position - state.centre) * transposed(state.axes);
      }
    }
    straighten(std::span(all).subspan(earlier), ranks);
    take_stock(model, molecule, std::span(all).subspan(earlier), ranks);
  }
  std::ranges::sort(all, {}, [](const Body& body) { return body.record.leader; });
  for (const auto& [record, state] : all) {
    cargo.body_records.push_back(record);
    cargo.bodies.push_back(state);
  }
}

}  // namespace tercet::md
