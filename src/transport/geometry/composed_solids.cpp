#include "transport/geometry/composed_solids.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace tercet::transport {
namespace {

/// Geant4's tolerance, in mm. An arb8's edge is collapsed, or its face flat, to within this.
constexpr double tolerance = 1e-9;

Csg box_around(SolidStore& store, const Bounds& bounds) {
  return placed(store.operand(store.box(0.5 * bounds.size())), {bounds.centre()});
}

Solid common(SolidStore& store, Csg left, Csg right) {
  return store.boolean(combine(Boolean::intersect, std::move(left), std::move(right)));
}

Plane plane_through(Vec3d point, Vec3d outwards) {
  const Vec3d normal = normalized(outwards);
  return {normal, -dot(normal, point)};
}

template <std::size_t Count>
Bounds bounds_of(const std::array<Vec3d, Count>& vertices) {
  Bounds bounds;
  for (const Vec3d vertex : vertices) bounds.include(vertex);
  return bounds;
}

/// The side of an arb8 with the lower edge from a to b, and the upper edge from c to d.
Quadric ruled_face(Vec3d a, Vec3d b, Vec3d c, Vec3d d) {
  const Vec3d lower = b - a;
  const Vec3d upper = d - c;
  if (lesser(norm(lower), norm(upper)) < tolerance ||
      abs(cross(lower, upper).z) < tolerance * greater(norm(lower), norm(upper))) {
    const Plane plane = plane_through(0.25 * (a + b + c + d), cross(c - b, d - a));
    return {.linear = plane.normal, .constant = plane.offset};
  }
  // At each z the edge is e + z e' and starts at s + z s'. Outside is to its left.
  const double per_z = 1 / (c.z - a.z);
  const Vec3d edge = 0.5 * (lower + upper);
  const Vec3d edge_rate = per_z * (upper - lower);
  const Vec3d start = 0.5 * (a + c);
  const Vec3d start_rate = per_z * (c - a);
  return {.twist{-edge_rate.y, edge_rate.x, cross(start_rate, edge_rate).z},
          .linear{-edge.y, edge.x, cross(start_rate, edge).z + cross(start, edge_rate).z},
          .constant = cross(start, edge).z};
}

Csg guard(SolidStore& store, Csg csg) {
  // Wide enough that no rounding in a frame puts a point of the operand outside.
  const double pad = 1e-6 + 1e-12 * (norm(csg.bounds.low) + norm(csg.bounds.high));
  const Vec3d margin{pad, pad, pad};
  const Csg box = box_around(store, {csg.bounds.low - margin, csg.bounds.high + margin});
  return guarded(std::move(csg), box);
}

Csg unite_below(SolidStore& store, const std::vector<Branch>& tree, uint32_t at,
                std::vector<Csg>& parts) {
  if (tree[at].daughter != Branch::inner) {
    Csg part = std::move(parts[tree[at].daughter]);
    const bool cheap = part.program.size() == 1 && part.program[0].primitive.shape <= Shape::cone;
    return cheap ? std::move(part) : guard(store, std::move(part));
  }
  Csg left = unite_below(store, tree, at + 1, parts);
  Csg right = unite_below(store, tree, tree[at + 1].after, parts);
  return guard(store, combine(Boolean::unite, std::move(left), std::move(right)));
}

}  // namespace

// Elliptical solids are round ones of their least radius, widened. That gives Geant4's safeties.

Solid ellipsoid(SolidStore& store, Vec3d semi_axes, double z_low, double z_high) {
  const auto [a, b, c] = semi_axes;
  const double radius = std::min({a, b, c});
  const double widest = sqrt(1 - square(clamped(0., z_low, z_high) / c));
  const Csg ball = store.operand(store.sphere({0, radius, {}, {}, {}}));
  return common(
      store, scaled(ball, {a / radius, b / radius, c / radius}),
      box_around(store, {{-widest * a, -widest * b, z_low}, {widest * a, widest * b, z_high}}));
}

Solid elliptical_tube(SolidStore& store, Vec3d half) {
  const double radius = lesser(half.x, half.y);
  const Csg rod = store.operand(store.cone(tube(0, radius, half.z, {})));
  return common(store, scaled(rod, {half.x / radius, half.y / radius, 1}),
                store.operand(store.box(half)));
}

Solid elliptical_cone(SolidStore& store, double x_slope, double y_slope, double apex,
                      double half_z) {
  const double slope = lesser(x_slope, y_slope);
  const Section section =
      Section::between({-half_z, 0, slope * (apex + half_z)}, {half_z, 0, slope * (apex - half_z)});
  return store.boolean(
      scaled(store.operand(store.cone({section, {}})), {x_slope / slope, y_slope / slope, 1}));
}

Solid cut_tube(SolidStore& store, double inner, double outer, double half_z, const Wedge& wedge,
               Vec3d low_normal, Vec3d high_normal) {
  const auto rise = [&](Vec3d normal) { return outer * std::hypot(normal.x, normal.y) / normal.z; };
  const double reach = half_z + greater(-rise(low_normal), rise(high_normal));
  const Solid whole = store.cone(tube(inner, outer, reach, wedge));
  const Plane low = plane_through({0, 0, -half_z}, low_normal);
  const Plane high = plane_through({0, 0, half_z}, high_normal);
  return common(store, store.operand(whole),
                store.operand(store.convex({low, high, low, high}, whole.bounds)));
}

Solid hyperbolic_tube(SolidStore& store, Hyperbola inner, Hyperbola outer, double half_z) {
  const auto face = [](Hyperbola curve, double sign) {
    return Quadric{.round = sign,
                   .twist{0, 0, -sign * square(curve.slope)},
                   .constant = -sign * square(curve.waist)};
  };
  const bool hollow = inner.waist > 0 || inner.slope != 0;
  const double rim = std::hypot(outer.waist, outer.slope * half_z);
  return store.quadric({{face(outer, 1), face(inner, -1)}, hollow ? 2U : 1U, half_z, {0, 0, 0}},
                       {{-rim, -rim, -half_z}, {rim, rim, half_z}});
}

Solid tetrahedron(SolidStore& store, const std::array<Vec3d, 4>& vertices) {
  std::array<Plane, 4> faces{};
  for (std::size_t i = 0; i < 4; ++i) {
    const Vec3d corner = vertices[(i + 1) % 4];
    const Vec3d normal = cross(vertices[(i + 2) % 4] - corner, vertices[(i + 3) % 4] - corner);
    faces[i] = plane_through(corner, dot(normal, vertices[i] - corner) < 0 ? normal : -normal);
  }
  return store.convex(faces, bounds_of(vertices));
}

Solid arb8(SolidStore& store, const std::array<Vec3d, 8>& vertices) {
  const Bounds bounds = bounds_of(vertices);
  QuadricSolid solid{{}, 0, bounds.high.z, bounds.centre()};
  for (std::size_t i = 0; i < 4; ++i) {
    const std::size_t j = (i + 1) % 4;
    const std::array side{vertices[i], vertices[j], vertices[i + 4], vertices[j + 4]};
    if (norm(side[1] - side[0]) < tolerance && norm(side[3] - side[2]) < tolerance) continue;
    solid.faces[solid.face_count++] = ruled_face(side[0], side[1], side[2], side[3]);
  }
  const auto twisted = [](const Quadric& face) { return norm(face.twist) > 0; };
  if (std::ranges::any_of(solid.faces, twisted)) return store.quadric(solid, bounds);
  std::array<Plane, 4> sides{};
  for (std::size_t i = 0; i < 4; ++i) {
    const Quadric& face = solid.faces[i < solid.face_count ? i : 0];
    sides[i] = {face.linear, face.constant};
  }
  return store.convex(sides, bounds, solid.half_z);
}

Csg multi_union(SolidStore& store, std::vector<Csg> parts) {
  if (parts.empty()) throw InputError("it has no parts");
  std::vector<Bounds> boxes(parts.size());
  std::ranges::transform(parts, boxes.begin(), &Csg::bounds);
  std::vector<Branch> tree;
  build_bounding_tree(boxes, tree);
  Csg all = unite_below(store, tree, 0, parts);
  Csg haze = Csg::leaf({Shape::haze, 0}, all.bounds);
  return guard(store, combine(Boolean::unite, std::move(all), std::move(haze)));
}

}  // namespace tercet::transport
