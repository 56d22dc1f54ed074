// The options of `tercet transport`, and what they mean.
#pragma once

#include "cli/options.hpp"
#include "transport/scoring/summary.hpp"

namespace tercet::cli {

std::span<const OptionSpec> transport_specs();

/// With --primaries there is no gun yet, and no events unless --events is given.
transport::Settings settings_from(const Options& options);

/// The parameters that have options of their own.
Json given_values(const Options& options);

transport::RunRecord record_from(const Options& options);

}  // namespace tercet::cli
