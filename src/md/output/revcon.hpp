#pragma once

#include "md/dlpoly/job.hpp"
#include "md/results.hpp"

namespace tercet::md::output {

/// The job's boundary, widened to whatever shape its barostat can give the cell.
Boundary written_boundary(const dlpoly::Job& job);

void write_revcon(const std::filesystem::path& path, const dlpoly::Job& job, const Frame& frame,
                  int threads);

}  // namespace tercet::md::output
