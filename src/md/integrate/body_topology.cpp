#include "md/integrate/body_topology.hpp"

#include <fmt/format.h>

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <span>

#include "md/integrate/rigid_bodies.hpp"
#include "md/replicate.hpp"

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
std::pair<BodyRecord, BodyState> body_of(const std::vector<Point>& points) {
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
                             uint32_t first, const Configuration& configuration, const Cell& cell) {
  std::vector<Point> points;
  for (const uint32_t member : members) {
    Vec3d position = configuration.positions[first + member];
    if (!points.empty()) {
      position = points.back().position + cell.wrapped(position - points.back().position);
    }
    points.push_back(
        {position,
         configuration.velocities.empty() ? Vec3d{} : configuration.velocities[first + member],
         molecule.sites[member]});
  }
  return points;
}

/// Rounded coordinates bend some copies of a linear body. If one is straight, all count as so.
void straighten(std::span<BodyRecord> records, std::span<BodyState> states) {
  if (std::ranges::all_of(records, [](const BodyRecord& r) { return r.inverse_inertia.x > 0; }))
    return;
  for (BodyRecord& record : records) record.inverse_inertia.x = 0;
  for (BodyState& state : states) state.spin.x = 0;
}

bool same_shape(const BodyRecord& a, const BodyRecord& b) {
  return norm(a.inverse_inertia - b.inverse_inertia) <= 0.05 * norm(a.inverse_inertia);
}

}  // namespace

void add_bodies(Model& model, const Molecule& molecule, uint32_t first_atom, Origin& origin) {
  Topology<Owned>& topology = model.topology;
  const Cell cell = make_cell(origin.configuration.cell, origin.configuration.boundary);
  for (const auto& members : molecule.rigid_bodies) {
    const std::size_t first_body = topology.bodies.size();
    for (uint32_t copy = 0; copy < molecule.copies; ++copy) {
      const uint32_t first = first_atom + copy * count_of(molecule.sites);
      const auto points = points_of(molecule, members, first, origin.configuration, cell);
      auto [record, state] = body_of(points);
      record.members = {count_of(topology.body_members), count_of(members)};
      for (std::size_t k = 0; k < members.size(); ++k) {
        topology.body_members.push_back(
            {(points[k].position - state.centre) * transposed(state.axes), first + members[k]});
      }
      topology.bodies.push_back(record);
      origin.bodies.push_back(state);
    }
    const auto records = std::span(topology.bodies).subspan(first_body);
    straighten(records, std::span(origin.bodies).subspan(first_body));
    uint32_t misshapen = 0;
    for (const BodyRecord& record : records) {
      misshapen += same_shape(records.front(), record) ? 0U : 1U;
      int64_t turns = 0;
      for (int axis = 0; axis < 3; ++axis) turns += record.inverse_inertia[axis] > 0 ? 1 : 0;
      model.freedom.rotational += turns;
      const int64_t moves = record.mass > 0 ? 3 : 0;
      model.freedom.body_translational += moves;
      model.freedom.total += turns + moves;
      model.moving_mass += record.mass;
    }
    if (misshapen > 0) {
      model.warnings.push_back(
          fmt::format("{} rigid bodies of '{}' differ in shape from the first; each keeps the "
                      "shape that it starts with",
                      misshapen, molecule.name));
    }
  }
}

}  // namespace tercet::md
