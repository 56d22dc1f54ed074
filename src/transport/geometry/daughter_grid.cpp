#include "transport/geometry/daughter_grid.hpp"

#include <algorithm>

namespace tercet::transport {
namespace {

constexpr std::size_t least_daughters = 8;
constexpr std::size_t most_daughters = 16'384;
constexpr double most_cells = 32'768;
constexpr std::size_t most_branches = 2'000'000;
constexpr std::size_t most_in_cell = 8;

/// Cells about as large as the smaller daughters, along each axis.
Vec3<uint32_t> divisions(std::vector<Branch> leaves, Vec3f extent) {
  const auto wanted = [&](int axis) {
    const auto width = [&](const Branch& leaf) { return leaf.high[axis] - leaf.low[axis]; };
    const auto quartile = leaves.begin() + std::ssize(leaves) / 4;
    std::ranges::nth_element(leaves, quartile, {}, width);
    return clamped<double>(extent[axis] / width(*quartile), 1, most_cells);
  };
  const double limit = std::min(most_cells, 8 * static_cast<double>(leaves.size()));
  Vec3d size{wanted(0), wanted(1), wanted(2)};
  while (size.x * size.y * size.z > limit) {
    size = {greater(0.9 * size.x, 1.), greater(0.9 * size.y, 1.), greater(0.9 * size.z, 1.)};
  }
  return size.as<uint32_t>();
}

/// Of each cell, up to one more than `most_in_cell`.
std::vector<std::vector<Branch>> leaves_by_cell(const std::vector<Branch>& leaves,
                                                const DaughterGrid& grid, float margin) {
  const Vec3<uint32_t> size = grid.size;
  const auto indices = [&](Vec3f point) {
    const uint32_t cell = grid.cell_of(point) - grid.first_cell;
    return Vec3<uint32_t>{cell / size.z / size.y, cell / size.z % size.y, cell % size.z};
  };
  std::vector<std::vector<Branch>> lists(std::size_t{size.x} * size.y * size.z);
  for (const Branch& leaf : leaves) {
    const auto first = indices(leaf.low - Vec3f{margin, margin, margin});
    const auto last = indices(leaf.high + Vec3f{margin, margin, margin});
    for (uint32_t x = first.x; x <= last.x; ++x) {
      for (uint32_t y = first.y; y <= last.y; ++y) {
        for (uint32_t z = first.z; z <= last.z; ++z) {
          std::vector<Branch>& list = lists[(x * size.y + y) * size.z + z];
          if (list.size() <= most_in_cell) list.push_back(leaf);
        }
      }
    }
  }
  return lists;
}

}  // namespace

std::optional<DaughterGrid> build_daughter_grid(Slice tree, std::vector<Branch>& branches,
                                                std::vector<Slice>& cells) {
  const std::size_t daughters = (tree.count + 1) / 2;
  if (daughters < least_daughters || daughters > most_daughters || branches.size() > most_branches)
    return std::nullopt;
  std::vector<Branch> leaves;
  std::ranges::copy_if(std::span(branches).subspan(tree.first, tree.count),
                       std::back_inserter(leaves),
                       [](const Branch& branch) { return branch.daughter != Branch::inner; });
  const Branch root = branches[tree.first];
  const Vec3f extent = root.high - root.low;
  const Vec3<uint32_t> size = divisions(leaves, extent);
  const Vec3f counts = size.as<float>();
  const DaughterGrid grid{root.low,
                          static_cast<uint32_t>(cells.size()),
                          {counts.x / extent.x, counts.y / extent.y, counts.z / extent.z},
                          size};
  // More than any device's rounding in `cell_of`.
  const float margin =
      2e-6F * greater(largest_of(absolute(root.low)), largest_of(absolute(root.high)));
  for (const std::vector<Branch>& list : leaves_by_cell(leaves, grid, margin)) {
    if (list.size() > most_in_cell) {
      cells.push_back(tree);
      continue;
    }
    cells.push_back({static_cast<uint32_t>(branches.size()), static_cast<uint32_t>(list.size())});
    for (Branch leaf : list) {
      leaf.after = static_cast<uint32_t>(branches.size()) + 1;
      branches.push_back(leaf);
    }
  }
  return grid;
}

}  // namespace tercet::transport
