#pragma once

#include <vector>

#include "transport/geometry/bounds.hpp"
#include "transport/geometry/solids.hpp"

namespace tercet::transport {

/// Every question to a boolean goes to each of these. A multi-union counts as one.
inline constexpr std::size_t max_boolean_leaves = 4096;
/// With the parts of multi-unions. No more can fill the stack.
inline constexpr std::size_t max_guarded_leaves = 1U << (boolean_stack_depth - 1U);

/// A boolean solid while it is being put together.
struct Csg {
  std::vector<Term> program;
  Bounds bounds;

  static Csg leaf(SolidId primitive, const Bounds& bounds);
  /// Not counting guards.
  [[nodiscard]] std::size_t leaf_count() const;
};

/// An InputError past max_guarded_leaves.
void check_leaf_count(std::size_t leaves);

enum class Boolean : uint8_t { unite, subtract, intersect };

Csg combine(Boolean how, Csg left, Csg right);

/// `csg` moved, turned or reflected: `frame` takes points to its own frame.
Csg placed(Csg csg, const Transform& frame);

/// `csg` with its lengths along each axis multiplied by a positive factor.
Csg scaled(Csg csg, Vec3d factors);

/// `csg`, which is asked nothing while a point or a ray stays out of `box`, a leaf around it.
Csg guarded(Csg csg, const Csg& box);

}  // namespace tercet::transport
