#pragma once

#include "md/model.hpp"
#include "md/state.hpp"

namespace tercet::md {

/// What went wrong, with the atoms involved and the likely cause. `frame` is the last good step,
/// or the start if the fault came before any step.
std::string diagnose(const Model& model, const FaultRecord& record, const Frame& frame,
                     bool at_start);

}  // namespace tercet::md
