#pragma once

#include <filesystem>

#include "transport/scoring/results.hpp"

namespace tercet::transport {

/// Writes the results of each event, the depth profile and the exit angles as HDF5.
void write_arrays(const std::filesystem::path& file, const Results& results);

}  // namespace tercet::transport
