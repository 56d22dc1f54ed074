#include "md/analysis/site_grid.hpp"

#include <cmath>
#include <numeric>

namespace tercet::md {
namespace {

/// Two sites to a bin. In a cell that is mostly empty the bins keep the size that they have in a
/// solid, while there are at most eight for each site.
double bin_side(double volume, std::size_t sites) {
  constexpr double in_a_solid = 3.5;
  const double side = std::cbrt(2 * volume / static_cast<double>(greater<std::size_t>(sites, 1)));
  return greater(lesser(side, in_a_solid), side / std::cbrt(16.0));
}

/// A bin within the cell, and the whole cells that lie between it and its image.
struct Folded {
  std::size_t bin;
  double cells;
};

Folded folded(int bin, int bins) {
  if (bin >= 0 && bin < bins) return {static_cast<std::size_t>(bin), 0};
  const int cells = (bin < 0 ? bin + 1 - bins : bin) / bins;
  return {static_cast<std::size_t>(bin - cells * bins), static_cast<double>(cells)};
}

}  // namespace

SiteGrid::SiteGrid(std::span<const Vec3d> sites, const Cell& cell)
    : periodic_(cell.periodic), entries_(sites.size()) {
  const double side = bin_side(cell.volume, sites.size());
  const auto count = [&](double width) { return static_cast<int>(clamped(width / side, 1., 1e4)); };
  bins_ = {count(cell.widths.x), count(cell.widths.y), count(cell.widths.z)};
  first_radius_ = 0.2 * side;

  const auto size = bins_.as<std::size_t>();
  const auto bin_of = [&](Vec3d site) {
    const auto along = [&](int axis) {
      return static_cast<std::size_t>(clamped(bin_along(axis, site[axis]), 0, bins_[axis] - 1));
    };
    return (along(0) * size.y + along(1)) * size.z + along(2);
  };
  starts_.resize(size.x * size.y * size.z + 1);
  for (const Vec3d site : sites) ++starts_[bin_of(site)];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (uint32_t site = 0; site < sites.size(); ++site)
    entries_[--starts_[bin_of(sites[site])]] = {sites[site], site};
}

int SiteGrid::bin_along(int axis, double fraction) const {
  const double bin = std::floor((fraction + 0.5) * bins_[axis]);
  return static_cast<int>(periodic_[axis] != 0 ? bin : clamped(bin, 0., bins_[axis] - 1.));
}

/// Looks in every bin that a sphere about the point may touch.
void SiteGrid::search_box(const Cell& cell, Vec3d fraction, double radius, Nearest& best) const {
  const auto corner = [&](double offset) {
    return Vec3<int>{bin_along(0, fraction.x + offset / cell.widths.x),
                     bin_along(1, fraction.y + offset / cell.widths.y),
                     bin_along(2, fraction.z + offset / cell.widths.z)};
  };
  const auto search_bin = [&](std::size_t bin, Vec3d point) {
    for (uint32_t k = starts_[bin]; k < starts_[bin + 1]; ++k) {
      const Vec3d d = (entries_[k].fraction - point) * cell.edges;
      const double squared = dot(d, d);
      if (squared > best.squared_distance) continue;
      if (squared < best.squared_distance || entries_[k].site < best.site)
        best = {entries_[k].site, squared};
    }
  };
  const auto size = bins_.as<std::size_t>();
  const Vec3<int> low = corner(-radius);
  const Vec3<int> high = corner(radius);
  for (int i = low.x; i <= high.x; ++i) {
    const Folded x = folded(i, bins_.x);
    for (int j = low.y; j <= high.y; ++j) {
      const Folded y = folded(j, bins_.y);
      for (int k = low.z; k <= high.z; ++k) {
        const Folded z = folded(k, bins_.z);
        search_bin((x.bin * size.y + y.bin) * size.z + z.bin,
                   fraction - Vec3d{x.cells, y.cells, z.cells});
      }
    }
  }
}

SiteGrid::Nearest SiteGrid::nearest(const Cell& cell, Vec3d position, double reach) const {
  const Vec3d fraction = position * cell.inverse - cell.image_of(position);
  Nearest best;
  for (double radius = lesser(first_radius_, reach);; radius = lesser(2 * radius, reach)) {
    search_box(cell, fraction, radius, best);
    if (best.squared_distance <= square(radius)) return best;
    if (radius == reach) return {};
  }
}

}  // namespace tercet::md
