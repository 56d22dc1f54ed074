// What the readers of an old-style CONTROL's directives share.
#pragma once

#include "md/dlpoly/control_styles.hpp"

namespace tercet::md::dlpoly {

/// Directives come in any order, so those that depend on others wait here for `finish`.
struct Draft : Control {
  std::optional<double> temperature, pressure;
  std::optional<Mat3d> pressure_tensor;
  double job_time = 0, close_time = 0;
  double force_cap = 0;  ///< in kT/Å
  bool strict = true;
  bool variable = false;
  VariableTimestep limits;
  DistributionSchedule rdf{0}, zdensity{0};
  bool print_vaf = false, average_vaf = true;
};

using Directive = Keyword<void (*)(Draft&, Record&)>;

/// Those of metals, shells, minimisers and radiation damage.
std::span<const Directive> materials_directives();

/// Once the temperature is settled.
void complete_materials(Draft& draft);

/// Moves to the next number, as Classic does with "nstraj= 0". Stays put if there is none.
Record& at_number(Record& record);

inline double positive(Record& record, std::string_view what) {
  return at_number(record).number(what, Range::positive);
}

inline double not_negative(Record& record, std::string_view what) {
  return at_number(record).number(what, Range::not_negative);
}

inline uint64_t steps_or(Record& record, uint64_t absent) {
  return at_number(record).empty() ? absent : record.count("a number of steps", 0, max_steps);
}

}  // namespace tercet::md::dlpoly
