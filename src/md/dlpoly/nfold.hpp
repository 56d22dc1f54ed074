#pragma once

#include <functional>

#include "md/dlpoly/job.hpp"

namespace tercet::md::dlpoly {

/// Writes the system repeated `job.nfold` times, as CONFIG_2_2_2 and FIELD_2_2_2 or the like, with
/// positions only. `path_for` turns each name into the path to write. Throws InputError for a
/// molecule that is bonded to its own image.
///
/// DL_POLY then goes on to run the original system, and so should the caller, unless
/// `job.replicates_only` is set.
void write_replicated(const Job& job,
                      const std::function<std::filesystem::path(const std::string&)>& path_for);

}  // namespace tercet::md::dlpoly
