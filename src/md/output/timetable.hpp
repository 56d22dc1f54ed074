#pragma once

#include <limits>

#include "core/device/device.hpp"
#include "md/dlpoly/job.hpp"

namespace tercet::md::output {

inline constexpr uint64_t never = std::numeric_limits<uint64_t>::max();

/// The steps phase, phase + interval, ... that are no earlier than `from`.
struct Series {
  uint64_t interval = 0;  ///< 0 for none
  uint64_t phase = 0;
  uint64_t from = 0;

  [[nodiscard]] uint64_t first_from(uint64_t step) const;
  [[nodiscard]] bool has(uint64_t step) const { return first_from(step) == step; }
  [[nodiscard]] bool empty() const { return interval == 0; }
};

/// What is wanted at each step of a job. It never depends on a clock, so runs repeat exactly.
class Timetable {
 public:
  Timetable(const dlpoly::Job& job, const Device& device);

  /// Where the simulation must pause next.
  [[nodiscard]] uint64_t next_after(uint64_t step) const;
  [[nodiscard]] bool prints(uint64_t step) const;
  [[nodiscard]] bool measures(uint64_t step) const;
  /// Whether the step lies in a profile of the velocity autocorrelation.
  [[nodiscard]] bool correlates(uint64_t step) const;
  [[nodiscard]] Series vaf_ends() const { return {vaf.interval, vaf.phase + vaf_length}; }
  [[nodiscard]] bool needs_frame(uint64_t step) const;
  /// The last step is left out, since every run ends with a REVCON.
  [[nodiscard]] bool dumps(uint64_t step) const { return step != last && dump.has(step); }

  uint64_t first, last;
  uint64_t averages_from;  ///< the end of equilibration, or the first step
  Series print, statis, dump, trajectory, rdf, zdensity;
  Series defects, displacements, msd;
  Series vaf;  ///< of the origins
  uint64_t vaf_length = 0;

 private:
  Series pause_;  ///< to look at the clock
};

}  // namespace tercet::md::output
