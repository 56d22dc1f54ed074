#pragma once

#include "plasma/io/outcome.hpp"

namespace tercet::plasma::io {

/// The fits and averages of a history that covers the window.
Findings findings_of(const Case& given, const History& history);

/// Reasons not to trust them.
std::vector<std::string> doubts_about(const Case& given, const Findings& findings);

/// The place in Axes::n of a linear simulation's own mode.
std::size_t place_of_mode(const Case& given, const Axes& axes);

/// The simulation that speaks for the run: of several, the one that grows fastest. Null until all
/// have their findings.
const History* leading_history(const Outcome& outcome);

/// The budget's errors at the last sample, over all particles and over the field's peak energy.
struct RelativeErrors {
  double particles, energy;
};
RelativeErrors relative_errors(const History& history);

}  // namespace tercet::plasma::io
