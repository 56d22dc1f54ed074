#pragma once

#include "md/dlpoly/job.hpp"
#include "md/results.hpp"

namespace tercet::md::output {

/// `level` is levcfg.
void write_revcon(const std::filesystem::path& path, const dlpoly::Job& job, const Frame& frame,
                  int threads, int level = 2);

}  // namespace tercet::md::output
