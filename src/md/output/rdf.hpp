#pragma once

#include <string>

#include "md/dlpoly/job.hpp"
#include "md/results.hpp"

namespace tercet::md::output {

/// RDFDAT, plain or YAML. The histogram must have a frame.
std::string rdf_text(const dlpoly::Job& job, const PairHistogram& histogram);

}  // namespace tercet::md::output
