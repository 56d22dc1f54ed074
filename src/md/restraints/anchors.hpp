#pragma once

#include <algorithm>

#include "md/block.hpp"

namespace tercet::md {

/// In rising order, and each once.
inline std::vector<uint32_t> tethered_sites(const Molecule& molecule) {
  std::vector<uint32_t> sites(molecule.tethers.size());
  std::ranges::transform(molecule.tethers, sites.begin(), &Tether::site);
  std::ranges::sort(sites);
  sites.erase(std::ranges::unique(sites).begin(), sites.end());
  return sites;
}

/// The positions of all tethered atoms, in order, as fractions of the cell. Every rank calls this.
inline std::vector<Vec3d> tether_anchors(const System& system, const comm::Group& ranks) {
  const auto& [field, configuration] = system;
  const comm::Share block = block_of(field, ranks);
  const uint64_t first = configuration.positions.size() == atom_count(field) ? 0 : block.first;
  const Mat3d inverse = inverted(configuration.cell);
  std::vector<Vec3d> anchors;
  uint64_t start = 0;
  for (const Molecule& molecule : field.molecules) {
    const std::vector<uint32_t> sites = tethered_sites(molecule);
    for (uint32_t copy = 0; copy < molecule.copies; ++copy, start += molecule.sites.size()) {
      const bool is_own = start >= block.first && start < block.end();
      for (const uint32_t site : sites) {
        anchors.push_back(is_own ? configuration.positions[start + site - first] * inverse
                                 : Vec3d{});
      }
    }
  }
  if (!anchors.empty()) ranks.reduce(std::span(&anchors.front().x, 3 * anchors.size()));
  return anchors;
}

}  // namespace tercet::md
