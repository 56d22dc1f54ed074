#pragma once

#include <filesystem>

#include "core/io/checkpoints.hpp"
#include "core/tell.hpp"
#include "plasma/io/outcome.hpp"
#include "plasma/io/plan.hpp"

namespace tercet::plasma::io {

class Origin;

struct RunOptions {
  const Origin* origin = nullptr;  ///< where a run that does not resume begins, if not at its seed
  bool keeps_checkpoint = true;    ///< once it has reached its end, or blown up
  bool watches_signals = true;     ///< false if the caller has a StopSignals already
};

/// Runs the plan's simulations in turn, and keeps summary.json and plasma.nc in `folder` up to
/// date. What fails before the first sample throws, and leaves earlier results in place. After it,
/// the outcome says how the run ended. Only the first rank's has the results, and an error that is
/// another rank's alone is thrown there. `checkpoints` have to be open.
Outcome run(const Plan& plan, const std::filesystem::path& folder, const Tell& tell,
            Checkpoints* checkpoints = nullptr, const RunOptions& options = {});

}  // namespace tercet::plasma::io
