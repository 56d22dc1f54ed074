// What a simulation tells of its relaxed shells and its minimisations. A pass is one evaluation of
// the forces; in a minimisation, with the shells relaxed.
#pragma once

#include <cstdint>
#include <vector>

#include "core/math.hpp"

namespace tercet::md {

struct MinimisationReport {
  uint64_t step = 0;
  uint32_t passes = 0;
  double first_energy = 0, energy = 0;
  double reached = infinity;  ///< the last value of what the tolerance bounds
  bool converged = false;
  bool lowest = false;  ///< of the run's minimisations so far
};

struct RelaxationTotals {
  uint64_t relaxations = 0;  ///< of the shells
  uint64_t passes = 0, most_passes = 0;
  uint64_t ended_by_noise = 0;  ///< of the forces, short of the tolerance
  double lowest_minimum = infinity;
};

struct RelaxationLog {
  RelaxationTotals totals;
  std::vector<MinimisationReport> minimisations;
};

}  // namespace tercet::md
