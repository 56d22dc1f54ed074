#pragma once

#include <array>
#include <span>
#include <vector>

#include "md/cell.hpp"

namespace tercet::md {

/// The sites of a lattice, sorted into bins that stretch with the cell.
class SiteGrid {
 public:
  static constexpr uint32_t none = ~uint32_t{0};

  struct Nearest {
    uint32_t site = none;
    double squared_distance = infinity;
  };

  /// Sites are in fractions of the cell, from -1/2 to 1/2 along an edge that repeats. The bins suit
  /// `cell`, but serve any.
  SiteGrid(std::span<const Vec3d> sites, const Cell& cell);

  /// Among the sites and their images within `reach`. The first of two at the same distance.
  [[nodiscard]] Nearest nearest(const Cell& cell, Vec3d position, double reach) const;

 private:
  struct Entry {
    Vec3d fraction;
    uint32_t site;
  };

  /// Bins beyond the cell stand for images along an edge that repeats. An open edge has none.
  [[nodiscard]] int bin_along(int axis, double fraction) const;
  void search_box(const Cell& cell, Vec3d fraction, double radius, Nearest& best) const;

  Vec3d periodic_;
  Vec3<int> bins_{};
  double first_radius_ = 0;
  std::vector<uint32_t> starts_;  ///< of each bin's entries
  std::vector<Entry> entries_;
};

}  // namespace tercet::md
