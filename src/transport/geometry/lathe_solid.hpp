// Generic polycones and polyhedra. See flat_solids.hpp for what a shape answers.
#pragma once

#include "transport/geometry/stack_solid.hpp"

namespace tercet::transport {

/// A stack with any outline, so that several sections may lie side by side between two planes.
struct LatheView {
  StackView parts;

  [[nodiscard]] TERCET_INLINE double signed_distance(Vec3d p) const {
    const double r = parts.radius_of(p);
    bool inside = false;
    for (uint32_t i = 0; i < parts.stack.sections.count && !inside; ++i) {
      const Section& section = parts.sections[i];
      inside = parts.reaches(section, p.z) && section.holds(r, p.z);
    }
    const double distance = parts.distance_to_outline(r, p.z);
    return greater(inside ? -distance : distance, parts.stack.wedge.signed_distance(p));
  }

  [[nodiscard]] TERCET_INLINE Span first_span(const Ray& ray, double from) const {
    const double rate = ray.direction.z;
    const uint32_t count = parts.stack.sections.count;
    const StackView::Around around{parts, ray};
    Span found = Span::none();
    for (uint32_t i = 0; i < count; ++i) {
      const Section& section = parts.sections[rate < 0 ? count - 1 - i : i];
      if (rate == 0 && !parts.reaches(section, ray.origin.z)) continue;
      if (rate != 0 && !found.empty() && section.entry_of(ray) > found.exit + sliver) break;
      const Span next = section.first_span(ray, from, parts.stack.wedge, around);
      if (next.empty()) continue;
      if (next.enter < found.enter) {
        found = next;
      } else if (next.enter <= found.exit + sliver) {
        found.exit = greater(found.exit, next.exit);
      }
    }
    return found;
  }
};

}  // namespace tercet::transport
