#pragma once

#include "md/model.hpp"
#include "md/state.hpp"

namespace tercet::md {

/// What went wrong, with the atoms involved and the likely cause. `frame` is the last good step,
/// or the start if the fault came before any step. Every rank calls this, with its block.
std::string diagnose(const Model& model, const FaultRecord& record, const Frame& frame,
                     bool at_start, const comm::Group& ranks);

/// For shells that could not be relaxed as far as was asked, because of rounding.
std::string noise_warning(const Settings& settings);

}  // namespace tercet::md
