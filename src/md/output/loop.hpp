#pragma once

#include "core/io/checkpoints.hpp"
#include "core/stopwatch.hpp"
#include "md/output/recorder.hpp"
#include "md/simulation.hpp"

namespace tercet::md::output {

struct JobClock {
  Stopwatch watch;
  double seconds_allowed = infinity;
  Checkpoints* checkpoints = nullptr;
  comm::Group ranks;
};

void write_checkpoint(Checkpoints& checkpoints, Simulation& simulation, Recorder& recorder);

/// Steps a simulation through its timetable, handing what is due to the recorder. However it ends,
/// which it tells `outcome`, the last step has been sampled.
void run_loop(Simulation& simulation, const Timetable& timetable, Recorder& recorder,
              const JobClock& clock, Outcome& outcome);

}  // namespace tercet::md::output
