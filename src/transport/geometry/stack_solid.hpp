// Polycones and polyhedra. See flat_solids.hpp for what a shape answers.
#pragma once

#include "core/slice.hpp"
#include "transport/geometry/round_solids.hpp"

namespace tercet::transport {

/// A side of a stack's outline in the (r, z) plane.
struct Edge {
  double r, z, dr, dz;
};

/// The outward normal of one flat side of a polyhedra.
struct Facet {
  double x, y;
};

/// Sections in rising z, each starting where the last one ends. With facets, "radius" means the
/// largest projection on their normals, which makes a polyhedra a polycone in another norm.
struct Stack {
  Slice sections, edges, facets;
  Wedge wedge;
};

struct StackView {
  const Stack& stack;
  const Section* sections;
  const Edge* edges;
  const Facet* facets;

  /// The span within a radius that changes along a ray, as a Section asks for it.
  struct Around {
    const StackView& view;
    const Ray& ray;

    TERCET_INLINE Span operator()(double radius, double growth) const {
      return view.stack.facets.count == 0 ? cone_span(ray, radius, growth)
                                          : view.prism_span(ray, radius, growth);
    }
  };

  [[nodiscard]] TERCET_INLINE double signed_distance(Vec3d p) const {
    const double r = radius_of(p);
    const double distance = distance_to_outline(r, p.z);
    return greater(outline_holds(r, p.z) ? -distance : distance, stack.wedge.signed_distance(p));
  }

  [[nodiscard]] TERCET_INLINE Span first_span(const Ray& ray, double from) const {
    const Around around{*this, ray};
    const double rate = ray.direction.z;
    const uint32_t count = stack.sections.count;
    Span found = Span::none();
    for (uint32_t i = 0; i < count; ++i) {
      const Section& section = sections[rate < 0 ? count - 1 - i : i];
      if (rate == 0 && !reaches(section, ray.origin.z)) continue;
      if (found.empty()) {
        found = section.first_span(ray, from, stack.wedge, around);
        continue;
      }
      // What was found goes on into this section only if it reaches their common plane.
      if (section.entry_of(ray) > found.exit + sliver) break;
      const Span next = section.first_span(ray, found.exit, stack.wedge, around);
      if (next.enter > found.exit + sliver) break;
      found.exit = next.exit;
    }
    return found;
  }

  [[nodiscard]] TERCET_INLINE double radius_of(Vec3d p) const {
    double r = stack.facets.count == 0 ? sqrt(p.x * p.x + p.y * p.y) : 0;
    for (uint32_t i = 0; i < stack.facets.count; ++i) {
      r = greater(r, facets[i].x * p.x + facets[i].y * p.y);
    }
    return r;
  }

  [[nodiscard]] TERCET_INLINE double distance_to_outline(double r, double z) const {
    double nearest = infinity;
    for (uint32_t i = 0; i < stack.edges.count; ++i) {
      const Edge& e = edges[i];
      const double along = ((r - e.r) * e.dr + (z - e.z) * e.dz) / (e.dr * e.dr + e.dz * e.dz);
      const double share = clamped(along, 0.0, 1.0);
      nearest = lesser(nearest, square(r - e.r - share * e.dr) + square(z - e.z - share * e.dz));
    }
    return sqrt(nearest);
  }

  /// A plane between two sections belongs to the upper one.
  [[nodiscard]] TERCET_INLINE bool reaches(const Section& section, double z) const {
    return z > sections[0].z_low && section.z_low <= z && z < section.z_high;
  }

 private:
  [[nodiscard]] TERCET_INLINE bool outline_holds(double r, double z) const {
    for (uint32_t i = 0; i < stack.sections.count; ++i) {
      if (reaches(sections[i], z)) return sections[i].holds(r, z);
    }
    return false;
  }

  [[nodiscard]] TERCET_INLINE Span prism_span(const Ray& ray, double radius, double growth) const {
    const auto [p, d] = ray;
    Span span;
    for (uint32_t i = 0; i < stack.facets.count; ++i) {
      const auto [x, y] = facets[i];
      span = overlap(span, half_space_span(x * p.x + y * p.y - radius, x * d.x + y * d.y - growth));
    }
    return span;
  }
};

}  // namespace tercet::transport
