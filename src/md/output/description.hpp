#pragma once

#include "core/io/summary.hpp"
#include "md/dlpoly/job.hpp"

namespace tercet::md::output {

/// The job as understood, for both summary.json and OUTPUT, in the units of `units_of`.
Json description_of(const dlpoly::Job& job);

Json units_of(const dlpoly::Job& job);

}  // namespace tercet::md::output
