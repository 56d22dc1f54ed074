// A tree of FP32 boxes over the daughters of a volume or the triangles of a mesh, laid out to be
// walked without a stack.
#pragma once

#include <span>
#include <vector>

#include "core/slice.hpp"
#include "transport/geometry/bounds.hpp"

namespace tercet::transport {

/// Branches are in depth-first order, so the first child of one is the next entry.
struct alignas(16) Branch {
  static constexpr uint32_t inner = ~0U;

  Vec3f low;
  uint32_t daughter;  ///< `inner` unless this is a leaf
  Vec3f high;
  uint32_t after;  ///< the entry that follows this one's subtree
};

/// Appends a tree over `daughters` to `branches`.
Slice build_bounding_tree(std::span<const Bounds> daughters, std::vector<Branch>& branches);

/// Of a ray's direction, for BlurredPoint::sees.
TERCET_INLINE Vec3f reciprocals_of(Vec3d direction) {
  const auto reciprocal = [](float x) { return abs(x) > 1e-20F ? 1 / x : 1e20F; };
  const Vec3f d = direction.as<float>();
  return {reciprocal(d.x), reciprocal(d.y), reciprocal(d.z)};
}

/// A point in FP32, widened by more than its rounding error so that no box is wrongly missed.
class BlurredPoint {
 public:
  TERCET_INLINE explicit BlurredPoint(Vec3d point) {
    const Vec3f p = point.as<float>();
    const float blur = 5e-7F * largest_of(absolute(p));
    low_ = p - Vec3f{blur, blur, blur};
    high_ = p + Vec3f{blur, blur, blur};
  }

  /// The largest gap to the box along any axis: negative inside.
  [[nodiscard]] TERCET_INLINE float gap_to(const Branch& box) const {
    return greater(largest_of(box.low - high_), largest_of(low_ - box.high));
  }

  [[nodiscard]] TERCET_INLINE float squared_gap_to(const Branch& box) const {
    float sum = 0;
    for (int axis = 0; axis < 3; ++axis) {
      sum +=
          square(greater(greater(box.low[axis] - high_[axis], low_[axis] - box.high[axis]), 0.F));
    }
    return sum;
  }

  /// Whether a ray from here, given by the reciprocals of its direction, meets the box in `reach`.
  [[nodiscard]] TERCET_INLINE bool sees(const Branch& box, Vec3f reciprocal, float reach) const {
    const Vec3f to_low = box.low - high_;
    const Vec3f to_high = box.high - low_;
    float enter = 0;
    float exit = reach;
    for (int axis = 0; axis < 3; ++axis) {
      const float a = to_low[axis] * reciprocal[axis];
      const float b = to_high[axis] * reciprocal[axis];
      enter = greater(enter, lesser(a, b));
      exit = lesser(exit, greater(a, b));
    }
    return enter <= exit;
  }

 private:
  Vec3f low_, high_;
};

/// Calls `visit(daughter)` for each leaf whose boxes pass `test`, until it returns true.
template <class Test, class Visit>
TERCET_INLINE void walk(const Branch* branches, Slice tree, Test test, Visit visit) {
  uint32_t at = tree.first;
  const uint32_t end = tree.first + tree.count;
  while (at < end) {
    // The threads of a warp all reach a leaf before any of them turns to its solid.
    uint32_t daughter = Branch::inner;
    while (at < end && daughter == Branch::inner) {
      const Branch branch = branches[at];
      const bool hit = test(branch);
      if (hit) daughter = branch.daughter;
      at = hit ? at + 1 : branch.after;
    }
    if (daughter != Branch::inner && visit(daughter)) return;
  }
}

}  // namespace tercet::transport
