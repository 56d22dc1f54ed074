#pragma once

#include <filesystem>

#include "plasma/io/outcome.hpp"
#include "plasma/io/plan.hpp"

namespace tercet::plasma::io {

class NetcdfFile;

/// The attributes that each file has. `what` is "run" or "scan".
void describe_case(NetcdfFile& file, std::string_view what, const Case& given, Status status);

/// Writes plasma.nc, for an outcome with at least one sample.
void write_dataset(const std::filesystem::path& file, const Plan& plan, const Outcome& outcome);

}  // namespace tercet::plasma::io
