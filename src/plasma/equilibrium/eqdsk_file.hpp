#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "plasma/equilibrium/surfaces.hpp"

namespace tercet::plasma {

/// The numbers of a G-EQDSK file, as it gives them. Only the grid, `flux` and `current_function`
/// are sure to be finite.
struct EqdskFile {
  std::size_t columns = 0, rows = 0;
  Range major, height;
  PlanePoint axis;
  /// The header gives psi on the axis and at the boundary twice, and writers mix them up.
  std::array<std::array<double, 2>, 2> flux_ends{};
  double field = 0, current = 0;
  std::vector<double> current_function, pressure, q;  ///< at even steps of psi
  std::vector<double> flux;                           ///< [row][column]
  std::vector<PlanePoint> boundary;
  std::string digest;
};

/// Throws InputError.
EqdskFile read_eqdsk(const std::filesystem::path& path);

}  // namespace tercet::plasma
