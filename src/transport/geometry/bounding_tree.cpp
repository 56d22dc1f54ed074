#include "transport/geometry/bounding_tree.hpp"

#include <algorithm>
#include <numeric>

namespace tercet::transport {
namespace {

double half_area(const Bounds& bounds) {
  const Vec3d size = bounds.size();
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

class TreeBuilder {
 public:
  TreeBuilder(std::span<const Bounds> daughters, std::vector<Branch>& branches)
      : daughters_(daughters), branches_(&branches) {}

  void add(std::span<uint32_t> members) {
    Bounds bounds;
    for (const uint32_t member : members) bounds.include(daughters_[member]);
    const double pad = 1e-6 * std::max({largest_of(absolute(bounds.low)),
                                        largest_of(absolute(bounds.high)), 1e-3});
    const std::size_t self = branches_->size();
    branches_->push_back({(bounds.low - Vec3d{pad, pad, pad}).as<float>(),
                          members.size() == 1 ? members[0] : Branch::inner,
                          (bounds.high + Vec3d{pad, pad, pad}).as<float>(), 0});
    if (members.size() > 1) {
      const std::size_t middle = split(members);
      add(members.first(middle));
      add(members.subspan(middle));
    }
    (*branches_)[self].after = static_cast<uint32_t>(branches_->size());
  }

 private:
  void sort_along(int axis, std::span<uint32_t> members) const {
    std::ranges::sort(members, {}, [&](uint32_t member) {
      return std::pair{daughters_[member].centre()[axis], member};
    });
  }

  /// Orders the members and says where to part them, by the surface-area heuristic. Each side
  /// keeps at least a sixteenth, which bounds the depth.
  [[nodiscard]] std::size_t split(std::span<uint32_t> members) const {
    const std::size_t count = members.size();
    const std::size_t least = std::max<std::size_t>(1, count / 16);
    std::vector<double> upper_cost(count);
    double best_cost = infinity;
    std::size_t best_middle = count / 2;
    int best_axis = 0;
    for (int axis = 0; axis < 3; ++axis) {
      sort_along(axis, members);
      Bounds upper;
      for (std::size_t i = count; i-- > 0;) {
        upper.include(daughters_[members[i]]);
        upper_cost[i] = half_area(upper) * static_cast<double>(count - i);
      }
      Bounds lower;
      for (std::size_t i = 1; i <= count - least; ++i) {
        lower.include(daughters_[members[i - 1]]);
        const double cost = half_area(lower) * static_cast<double>(i) + upper_cost[i];
        if (i >= least && cost < best_cost)
          std::tie(best_cost, best_middle, best_axis) = std::tuple{cost, i, axis};
      }
    }
    sort_along(best_axis, members);
    return best_middle;
  }

  std::span<const Bounds> daughters_;
  std::vector<Branch>* branches_;
};

}  // namespace

Slice build_bounding_tree(std::span<const Bounds> daughters, std::vector<Branch>& branches) {
  const auto first = static_cast<uint32_t>(branches.size());
  std::vector<uint32_t> members(daughters.size());
  std::iota(members.begin(), members.end(), 0U);
  if (!members.empty()) TreeBuilder(daughters, branches).add(members);
  return {first, static_cast<uint32_t>(branches.size()) - first};
}

}  // namespace tercet::transport
