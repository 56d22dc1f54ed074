// The plasma's parameters: the shape of the sweep's tiles.
#pragma once

#include "core/tune/problem.hpp"
#include "plasma/io/plan.hpp"

namespace tercet::plasma::io {

tune::Problem tuning_problem(const Plan& plan);

Tile tile_of(const tune::Choice& choice);

/// In cell-steps per second. `plan` must outlive it.
tune::Trial tuning_trial(const Plan& plan);

}  // namespace tercet::plasma::io
