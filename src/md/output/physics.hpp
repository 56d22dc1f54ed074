#pragma once

#include "core/io/json.hpp"
#include "md/dlpoly/job.hpp"

namespace tercet::md::output {

/// All of a job that a resumed run has to share: not its length, outputs or precision. FIELD, the
/// tables and CONFIG count as they were understood, so their layout does not. Every rank calls
/// this.
Json physics_of(const dlpoly::Job& job);

/// The rest of it, which some stored checkpoints lack.
Json addenda_of(const dlpoly::Job& job);

}  // namespace tercet::md::output
