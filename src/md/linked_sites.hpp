#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace tercet::md {

/// The connected sets of a molecule's sites. Each is known by its first site.
class LinkedSites {
 public:
  explicit LinkedSites(std::size_t sites) : parent_(sites) {
    std::iota(parent_.begin(), parent_.end(), 0U);
  }

  std::uint32_t first_with(std::uint32_t site) {
    while (parent_[site] != site) site = parent_[site] = parent_[parent_[site]];
    return site;
  }

  void link(std::uint32_t a, std::uint32_t b) {
    const auto [low, high] = std::minmax({first_with(a), first_with(b)});
    parent_[high] = low;
  }

 private:
  std::vector<std::uint32_t> parent_;
};

}  // namespace tercet::md
