#include "transport/geometry/solid_store.hpp"

#include <algorithm>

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
  return {intern(Shape::trapezoid, trapezoids_, Trapezoid{sides, half_z}), bounds};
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
  Stack stack{{next_index(sections_)}, {next_index(edges_)}, {next_index(facets_)}, wedge};
  add_outline(planes);
  for (int side = 0; side < sides; ++side) {
    const double angle = wedge.start + wedge.opening * (side + 0.5) / sides;
    facets_.push_back({std::cos(angle), std::sin(angle)});
  }
  stack.sections.count = next_index(sections_) - stack.sections.first;
  stack.edges.count = next_index(edges_) - stack.edges.first;
  stack.facets.count = next_index(facets_) - stack.facets.first;

  double outer = std::ranges::max(planes, {}, &Section::End::outer).outer;
  if (sides > 0) {
    if (wedge.opening / sides >= pi) throw InputError("each side must span under 180 degrees");
    outer /= std::cos(wedge.opening / sides / 2);
  }
  const double inner = std::ranges::min(planes, {}, &Section::End::inner).inner;
  return {intern(Shape::stack, stacks_, stack),
          ring_bounds(inner, outer, planes.front().z, planes.back().z, wedge)};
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

SolidsView SolidStore::view(Memory& memory) const {
  return {memory.share(boxes_),   memory.share(trapezoids_), memory.share(cones_),
          memory.share(spheres_), memory.share(stacks_),     memory.share(sections_),
          memory.share(edges_),   memory.share(facets_),     memory.share(booleans_),
          memory.share(terms_)};
}

}  // namespace tercet::transport
