// REVIVE, which a restart reads as REVOLD: the state of a run that REVCON does not hold.
#pragma once

#include "md/dlpoly/job.hpp"
#include "md/results.hpp"

namespace tercet::md::output {

void write_revive(const std::filesystem::path& path, const Settings& settings, const Frame& frame);

/// Completes the start of a job that continues another, and adds warnings for what is reset.
/// Throws InputError for a REVOLD of ours that is damaged or belongs to another step.
void read_revold(dlpoly::Job& job);

}  // namespace tercet::md::output
