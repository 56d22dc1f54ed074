#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/device/device.hpp"
#include "core/io/json.hpp"
#include "md/output/averages.hpp"
#include "md/output/findings.hpp"
#include "md/relax/log.hpp"

namespace tercet::md::output {

/// What is known of a run before its first step, beside the job.
struct Setup {
  Device device;
  DegreesOfFreedom degrees_of_freedom;
  double skin = 0;
  std::vector<std::string> notes;
  Appendix appendix;
  Vec3<uint32_t> domains{1, 1, 1};
};

enum class Ending : uint8_t { completed, job_time, signal, blow_up };

struct Outcome {
  Ending ending = Ending::completed;
  std::string message;  ///< why, unless the run was completed
  uint64_t steps = 0;   ///< taken by this run
  Record last;
  double timestep = 0;
  std::optional<Averages> averages;  ///< if there were steps after equilibration
  Track terms;                       ///< of `record_of_terms`, if the force field has any
  Findings findings;
  RelaxationTotals relaxation;
  std::vector<std::string> warnings;  ///< that came up during the steps
  uint64_t rdf_frames = 0, zdensity_frames = 0;
  uint64_t list_builds = 0;
  std::size_t device_bytes = 0;
  double setup_seconds = 0, step_seconds = 0, total_seconds = 0;
  double duration = 0;  ///< simulated by this run, in ps

  [[nodiscard]] double ms_per_step() const {
    return steps > 0 ? 1e3 * step_seconds / static_cast<double>(steps) : 0;
  }
  [[nodiscard]] double ns_per_day() const { return steps > 0 ? 86.4 * duration / step_seconds : 0; }
  [[nodiscard]] double steps_per_second() const { return steps > 0 ? 1e3 / ms_per_step() : 0; }
};

}  // namespace tercet::md::output
