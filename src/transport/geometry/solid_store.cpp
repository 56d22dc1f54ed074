#include "transport/geometry/solid_store.hpp"

#include <algorithm>
#include <iterator>

#include "core/errors.hpp"

namespace tercet::transport {
namespace {

template <class T>
uint32_t next_index(const std::vector<T>& array) {
  return static_cast<uint32_t>(array.size());
}

Bounds ring_bounds(double inner, double outer, double z_low, double z_high, const Wedge& wedge) {
  Bounds bounds;
  const auto include = [&](double radius, double angle) {
    bounds.include(Vec3d{radius * std::cos(angle), radius * std::sin(angle), z_low});
  };
  const double end = wedge.start + wedge.opening;
  for (const double radius : {inner, outer}) {
    include(radius, wedge.start);
    include(radius, end);
  }
  const double first_quarter = std::ceil(wedge.start / (pi / 2));
  for (int i = 0; i < 4; ++i) {
    if (const double angle = (first_quarter + i) * pi / 2; angle <= end) include(outer, angle);
  }
  bounds.high.z = z_high;
  return bounds;
}

}  // namespace

template <class Primitive>
SolidId SolidStore::intern(Shape shape, std::vector<Primitive>& array, const Primitive& primitive) {
  const auto bytes = std::bit_cast<std::array<char, sizeof primitive>>(primitive);
  const auto [entry, added] =
      known_.try_emplace({shape, {bytes.begin(), bytes.end()}}, next_index(array));
  if (added) array.push_back(primitive);
  return {shape, entry->second};
}

Solid SolidStore::box(Vec3d half) { return {intern(Shape::box, boxes_, Box{half}), {-half, half}}; }

Solid SolidStore::trapezoid(const std::array<Plane, 4>& sides, double half_z) {
  // Sides 0 and 1 are opposite, as are 2 and 3. A corner is where one of each pair meets an end.
  Bounds bounds;
  for (const double z : {-half_z, half_z}) {
    for (const Plane& a : {sides[0], sides[1]}) {
      for (const Plane& b : {sides[2], sides[3]}) {
        const double height_a = a.height({0, 0, z});
        const double height_b = b.height({0, 0, z});
        const double determinant = cross(a.normal, b.normal).z;
        bounds.include(Vec3d{(height_b * a.normal.y - height_a * b.normal.y) / determinant,
                             (height_a * b.normal.x - height_b * a.normal.x) / determinant, z});
      }
    }
  }
  return convex(sides, bounds, half_z);
}

Solid SolidStore::convex(const std::array<Plane, 4>& faces, const Bounds& bounds, double half_z) {
  return {intern(Shape::trapezoid, trapezoids_, Trapezoid{faces, half_z}), bounds};
}

Solid SolidStore::cone(const Cone& cone) {
  const auto& [z_low, z_high, inner, outer] = cone.section;
  return {intern(Shape::cone, cones_, cone),
          ring_bounds(std::min(inner.at(z_low), inner.at(z_high)),
                      std::max(outer.at(z_low), outer.at(z_high)), z_low, z_high, cone.wedge)};
}

Solid SolidStore::sphere(const Sphere& sphere) {
  const auto reach = [&](const PolarCap& cap) {
    return std::max(sphere.outer * cap.cos, sphere.inner * cap.cos);
  };
  return {intern(Shape::sphere, spheres_, sphere),
          ring_bounds(0, sphere.outer, -reach(sphere.south), reach(sphere.north), sphere.wedge)};
}

Solid SolidStore::stack(std::vector<Section::End> planes, const Wedge& wedge, int sides) {
  if (!planes.empty() && planes.front().z > planes.back().z) std::ranges::reverse(planes);
  if (planes.empty() || planes.front().z == planes.back().z ||
      !std::ranges::is_sorted(planes, {}, &Section::End::z)) {
    throw InputError("its z planes must be in rising or falling order");
  }
  const Stack stack{{next_index(sections_)}, {next_index(edges_)}, {next_index(facets_)}, wedge};
  add_outline(planes);
  return finish(Shape::stack, stack, sides,
                {std::ranges::min(planes, {}, &Section::End::inner).inner, planes.front().z},
                {std::ranges::max(planes, {}, &Section::End::outer).outer, planes.back().z});
}

Solid SolidStore::lathe(const std::vector<Corner>& outline, const Wedge& wedge, int sides) {
  const auto finite = [](const Corner& corner) { return std::isfinite(corner.r + corner.z); };
  if (outline.size() < 3 || !std::ranges::all_of(outline, finite)) {
    throw InputError("its outline needs three or more corners, all finite");
  }
  const Stack stack{{next_index(sections_)}, {next_index(edges_)}, {next_index(facets_)}, wedge};
  std::ranges::copy(sections_of(outline), std::back_inserter(sections_));
  std::ranges::copy(edges_of(outline), std::back_inserter(edges_));
  const auto [inner, outer] = std::ranges::minmax(outline, {}, &Corner::r);
  const auto [low, high] = std::ranges::minmax(outline, {}, &Corner::z);
  return finish(Shape::lathe, stack, sides, {inner.r, low.z}, {outer.r, high.z});
}

Solid SolidStore::finish(Shape shape, Stack stack, int sides, Corner least, Corner greatest) {
  const Wedge& wedge = stack.wedge;
  for (int side = 0; side < sides; ++side) {
    const double angle = wedge.start + wedge.opening * (side + 0.5) / sides;
    facets_.push_back({std::cos(angle), std::sin(angle)});
  }
  stack.sections.count = next_index(sections_) - stack.sections.first;
  stack.edges.count = next_index(edges_) - stack.edges.first;
  stack.facets.count = next_index(facets_) - stack.facets.first;

  if (sides > 0) {
    if (wedge.opening / sides >= pi) throw InputError("each side must span under 180 degrees");
    greatest.r /= std::cos(wedge.opening / sides / 2);
  }
  return {intern(shape, stacks_, stack),
          ring_bounds(least.r, greatest.r, least.z, greatest.z, wedge)};
}

void SolidStore::add_outline(const std::vector<Section::End>& planes) {
  const auto add_edge = [&](double r0, double z0, double r1, double z1) {
    const bool on_axis = r0 == 0 && r1 == 0;
    if (!on_axis && (r0 != r1 || z0 != z1)) edges_.push_back({r0, z0, r1 - r0, z1 - z0});
  };
  Section::End last{};
  bool first = true;
  for (std::size_t i = 1; i < planes.size(); ++i) {
    const Section::End low = planes[i - 1];
    const Section::End high = planes[i];
    if (low.z == high.z) continue;
    sections_.push_back(Section::between(low, high));
    if (first) {
      add_edge(low.inner, low.z, low.outer, low.z);
    } else {
      add_edge(last.inner, low.z, low.inner, low.z);
      add_edge(last.outer, low.z, low.outer, low.z);
    }
    add_edge(low.inner, low.z, high.inner, high.z);
    add_edge(low.outer, low.z, high.outer, high.z);
    last = high;
    first = false;
  }
  add_edge(last.inner, last.z, last.outer, last.z);
}

Solid SolidStore::quadric(const QuadricSolid& solid, const Bounds& bounds) {
  return {intern(Shape::quadric, quadrics_, solid), bounds};
}

Solid SolidStore::paraboloid(double low_radius, double high_radius, double half_z) {
  const double low = square(low_radius);
  const double high = square(high_radius);
  const Paraboloid solid{
      {.round = 1, .linear{0, 0, (low - high) / (2 * half_z)}, .constant = -(low + high) / 2},
      Section::between({-half_z, 0, low_radius}, {half_z, 0, high_radius})};
  return {intern(Shape::paraboloid, paraboloids_, solid),
          ring_bounds(0, high_radius, -half_z, half_z, {})};
}

Solid SolidStore::torus(const Torus& torus) {
  return {intern(Shape::torus, tori_, torus),
          ring_bounds(torus.swept - torus.outer, torus.swept + torus.outer, -torus.outer,
                      torus.outer, torus.wedge)};
}

Solid SolidStore::mesh(const std::vector<Triangle>& triangles, bool boxed) {
  Bounds bounds;
  std::vector<Bounds> boxes;
  Vec3d net_area{0, 0, 0};
  double area = 0;
  for (const auto& [a, b, c] : triangles) {
    Bounds& box = boxes.emplace_back();
    for (const Vec3d vertex : {a, b, c}) box.include(vertex);
    bounds.include(box);
    net_area = net_area + cross(b - a, c - a);
    area += norm(cross(b - a, c - a));
  }
  // The vector areas of a closed surface cancel, even if its facets do not share whole edges.
  if (!(norm(net_area) < 1e-6 * area)) {
    throw InputError("its facets leave a hole, or some of them face inwards");
  }
  meshes_.push_back({next_index(triangles_), build_bounding_tree(boxes, branches_), boxed});
  triangles_.insert(triangles_.end(), triangles.begin(), triangles.end());
  return {{Shape::mesh, next_index(meshes_) - 1}, bounds};
}

Solid SolidStore::boolean(const Csg& csg) {
  booleans_.push_back({next_index(terms_), next_index(csg.program)});
  terms_.insert(terms_.end(), csg.program.begin(), csg.program.end());
  return {{Shape::boolean, next_index(booleans_) - 1}, csg.bounds};
}

Csg SolidStore::operand(const Solid& solid) const {
  if (solid.id.shape != Shape::boolean) return Csg::leaf(solid.id, solid.bounds);
  const Slice program = booleans_[solid.id.index];
  const auto start = terms_.begin() + program.first;
  return {{start, start + program.count}, solid.bounds};
}

bool SolidStore::has_rare_terms() const { return std::ranges::any_of(terms_, &Term::is_rare); }

SolidsView SolidStore::view(Memory& memory) const {
  const RareSolids arrays{memory.share(quadrics_),  memory.share(paraboloids_),
                          memory.share(tori_),      memory.share(meshes_),
                          memory.share(triangles_), memory.share(branches_)};
  auto* rare = memory.allocate<RareSolids>(1);
  memory.copy(rare, &arrays, 1);
  return {memory.share(boxes_),
          memory.share(trapezoids_),
          memory.share(cones_),
          memory.share(spheres_),
          memory.share(stacks_),
          memory.share(sections_),
          memory.share(edges_),
          memory.share(facets_),
          memory.share(booleans_),
          memory.share(terms_),
          rare};
}

}  // namespace tercet::transport
