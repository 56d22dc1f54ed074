// The grid of cases that the options --scan ask for.
#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <span>

#include "core/errors.hpp"
#include "core/io/summary.hpp"
#include "plasma/io/plan.hpp"

namespace tercet::plasma::io {

struct ScanAxis {
  std::string key;
  std::vector<Json> values;
};

struct ScanPoint {
  std::vector<Json> values;           ///< by axis
  std::vector<std::string> settings;  ///< likewise, as for --set
  /// Of its own folder. It follows from the keys and values alone, in any order.
  std::string name;
  Plan plan;

  [[nodiscard]] std::string label() const;
};

/// Relative to the scan's.
std::string folder_of(const ScanPoint& point);

/// Calls `check`, and names the point in any InputError.
template <class Check>
auto at_point(const std::string& label, Check check) {
  try {
    return check();
  } catch (const InputError& error) {
    throw InputError(fmt::format("--scan at {:.200}: {}", label, error.what()));
  }
}

/// The plan of the case with these settings too. Throws InputError if it cannot be run.
using Planner = std::function<Plan(std::span<const std::string> settings)>;

struct Scan {
  static constexpr std::size_t most_keys = 8, most_points = 1000;

  std::vector<ScanAxis> axes;
  std::vector<ScanPoint> points;  ///< with the last axis fastest
  Planner planner;

  /// Those of the points' plans, but only once if all have it.
  [[nodiscard]] std::vector<std::string> warnings() const;
};

/// Each of `options` is "table.key=a,b,c", for the case in `file`. Throws InputError unless every
/// point can be run.
Scan scan_of(const std::filesystem::path& file, std::span<const std::string> options,
             Planner planner);

/// A value in the fewest characters, and without quotes.
std::string text_of(const Json& value);

}  // namespace tercet::plasma::io
