#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "core/io/summary.hpp"
#include "plasma/case.hpp"

namespace tercet::plasma::io {

/// A set of the kinds of run, a bit for each.
using Runs = unsigned;
constexpr Runs only(Run run) { return 1U << static_cast<unsigned>(run); }

struct Key {
  std::string_view name;  ///< `table.key`
  Runs used_in, required_in;
  std::string expected;
  std::function<bool(const Json&, Case&)> read;  ///< false if the value is not as expected
  std::function<Json(const Case&)> echo;
  std::string_view replaced_by;  ///< the key of a file that gives this in its place

  [[nodiscard]] bool applies_to(Run run) const { return (used_in & only(run)) != 0; }
};

inline constexpr std::array miller_keys{
    "equilibrium.elongation",    "equilibrium.elongation_shear",
    "equilibrium.triangularity", "equilibrium.triangularity_shear",
    "equilibrium.shift",         "equilibrium.beta_prime"};

/// Every key of a case file, `run` first.
std::span<const Key> keys();

std::string name_of(Run run);
std::string name_of(Shape shape);

/// To nine digits, so that an echo does not depend on the last bit of a function.
double rounded(double value);

/// The case with the tables and keys of a file that would give it. A file that it names stands
/// there as a digest of its numbers, so that two echoes differ only if their physics does.
Json echo_of(const Case& given);

}  // namespace tercet::plasma::io
