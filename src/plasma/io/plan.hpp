#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/device/device.hpp"
#include "core/io/json.hpp"
#include "plasma/case.hpp"
#include "plasma/demands.hpp"
#include "plasma/tile.hpp"

namespace tercet::plasma::io {

/// One simulation.
struct Task {
  Case given;
  Demands demands;
};

/// What is known before a run, with nothing allocated.
struct Plan {
  Case given;
  Device device;
  std::vector<Task> tasks;  ///< one for each mode of a linear case, else one
  std::vector<std::string> warnings;
  std::optional<Tile> tile;  ///< in place of the usual one
  Appendix appendix;
  Split split;
};

Plan plan_of(const Case& given, const Device& device, std::optional<Split> split = {});

/// The grid, memory, time step and scales, for a terminal.
std::string describe(const Plan& plan);

}  // namespace tercet::plasma::io
