#include "transport/geometry/replica.hpp"

#include <optional>

namespace tercet::transport {
namespace {

/// A slice that sticks out of its mother by less than this needs no trimming.
constexpr double fit = 1e-7;

std::optional<Cone> as_cone(const SolidStore& store, const Solid& solid) {
  if (solid.id.shape != Shape::cone) return std::nullopt;
  return store.cone_at(solid.id);
}

std::optional<Cone> as_tube(const SolidStore& store, const Solid& solid) {
  const auto cone = as_cone(store, solid);
  if (cone && cone->section.inner.slope == 0 && cone->section.outer.slope == 0) return cone;
  return std::nullopt;
}

/// A length that covers the mother from anywhere in it.
double beyond(const Solid& mother) {
  return 2 * (norm(mother.bounds.low) + norm(mother.bounds.high));
}

ReplicaCell trimmed(SolidStore& store, const Solid& mother, const Solid& knife,
                    const Transform& frame) {
  const Csg whole = placed(store.operand(mother), frame.inverse());
  return {store.boolean(combine(Boolean::intersect, whole, store.operand(knife))), frame};
}

ReplicaCell slab(SolidStore& store, const Solid& mother, const Replication& r, int copy) {
  const int axis = static_cast<int>(r.axis);
  const auto with = [&](Vec3d v, double value) {
    return Vec3d{axis == 0 ? value : v.x, axis == 1 ? value : v.y, axis == 2 ? value : v.z};
  };
  const double centre = r.width * (copy - (r.count - 1) / 2.0);
  const double half = r.width / 2;
  const Transform frame{with({}, centre)};
  if (abs(centre) + half <= mother.bounds.high[axis] + fit) {
    if (mother.id.shape == Shape::box) return {store.box(with(mother.bounds.high, half)), frame};
    if (const auto t = as_tube(store, mother); t && r.axis == Replication::Axis::z) {
      return {store.cone(tube(t->section.inner.radius, t->section.outer.radius, half, t->wedge)),
              frame};
    }
  }
  const double far = beyond(mother);
  return trimmed(store, mother, store.box(with({far, far, far}, half)), frame);
}

ReplicaCell sector(SolidStore& store, const Solid& mother, const Replication& r, int copy) {
  const double centre = r.offset + r.width * (copy + 0.5);
  const double c = std::cos(centre);
  const double s = std::sin(centre);
  const Transform frame{.rotates = 1, .row_x{c, s, 0}, .row_y{-s, c, 0}};
  const Wedge wedge = Wedge::from_angles(-r.width / 2, r.width);
  if (const auto cone = as_cone(store, mother)) {
    const double off_middle =
        abs(std::remainder(centre - cone->wedge.start - cone->wedge.opening / 2, 2 * pi));
    if (cone->wedge.full() || 2 * off_middle + r.width <= cone->wedge.opening + fit) {
      return {store.cone({cone->section, wedge}), frame};
    }
  }
  return trimmed(store, mother, store.cone(tube(0, beyond(mother), beyond(mother), wedge)), frame);
}

ReplicaCell ring(SolidStore& store, const Solid& mother, const Replication& r, int copy) {
  const double inner = greater(r.offset + r.width * copy, 0.0);
  const double outer = r.offset + r.width * (copy + 1);
  if (const auto t = as_tube(store, mother);
      t && inner >= t->section.inner.radius - fit && outer <= t->section.outer.radius + fit) {
    return {store.cone(tube(inner, outer, t->section.z_high, t->wedge)), {}};
  }
  return trimmed(store, mother, store.cone(tube(inner, outer, beyond(mother), {})), {});
}

}  // namespace

ReplicaCell replica_cell(SolidStore& store, const Solid& mother, const Replication& replication,
                         int copy) {
  switch (replication.axis) {
    case Replication::Axis::radius: return ring(store, mother, replication, copy);
    case Replication::Axis::azimuth: return sector(store, mother, replication, copy);
    default: return slab(store, mother, replication, copy);
  }
}

}  // namespace tercet::transport
