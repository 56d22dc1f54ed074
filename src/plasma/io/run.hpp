#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "plasma/io/outcome.hpp"
#include "plasma/io/plan.hpp"

namespace tercet::plasma::io {

/// For what the user should know while the run goes on.
using Tell = std::function<void(std::string_view kind, std::string_view message)>;

/// Runs the plan's simulations in turn, and keeps summary.json and plasma.nc in `folder` up to
/// date. What fails before the first sample throws, and leaves earlier results in place. After it,
/// the outcome says how the run ended.
Outcome run(const Plan& plan, const std::filesystem::path& folder, const Tell& tell);

}  // namespace tercet::plasma::io
