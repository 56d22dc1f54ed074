#pragma once

#include <vector>

#include "transport/geometry/bounds.hpp"
#include "transport/geometry/solids.hpp"

namespace tercet::transport {

inline constexpr std::size_t max_boolean_leaves = 4096;

/// A boolean solid while it is being put together.
struct Csg {
  std::vector<Term> program;
  Bounds bounds;

  static Csg leaf(SolidId primitive, const Bounds& bounds);
};

enum class Boolean : uint8_t { unite, subtract, intersect };

Csg combine(Boolean how, Csg left, Csg right);

/// `csg` moved, turned or reflected: `frame` takes points to its own frame.
Csg placed(Csg csg, const Transform& frame);

}  // namespace tercet::transport
