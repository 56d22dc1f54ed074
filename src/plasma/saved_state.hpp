// A backend's state in a checkpoint. Arrays are those of the whole grid, with no ghosts.
#pragma once

#include "core/io/checkpoint_file.hpp"
#include "plasma/backend.hpp"

namespace tercet::plasma {

/// Between any two steps.
void save_state(Backend& backend, const Model& model, CheckpointWriter& writer);
/// On the same ranks and device, the steps that follow have the bits that they would have had.
void restore_state(Backend& backend, const Model& model, const CheckpointReader& reader);

}  // namespace tercet::plasma
