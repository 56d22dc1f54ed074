// What a checkpoint holds besides a simulation's state: the samples so far, and the run's place.
#pragma once

#include "core/io/checkpoint_file.hpp"
#include "core/tell.hpp"
#include "plasma/io/outcome.hpp"
#include "plasma/io/plan.hpp"

namespace tercet::plasma::io {

/// The keys that cannot change on resuming.
Json physics_of(const Case& given);
/// Likewise, of a case's echo.
Json physics_in(Json inputs);

/// Whether its run began at another's state.
bool has_origin(const CheckpointReader& reader);

struct Place {
  std::size_t task = 0;  ///< whose simulation is under way
  /// By task, the time of the last sample. Negative if there is none.
  std::vector<double> sampled;
  bool drops_work = false;  ///< whether a task that the checkpoint had finished starts again
  std::string origin;       ///< as Outcome::origin
};

/// The outcome is the first rank's.
void save_run(const Case& given, const Place& place, const Outcome& outcome,
              CheckpointWriter& writer);

/// Throws InputError if the run has passed the plan's end. A finished simulation has left no state,
/// so one that is now to end later starts again.
Place restore_place(const Plan& plan, const CheckpointReader& reader, const Tell& tell);

/// All but the findings, which follow from the samples and the plan's window.
void restore_outcome(const Plan& plan, const Place& place, const CheckpointReader& reader,
                     Outcome& outcome);

}  // namespace tercet::plasma::io
