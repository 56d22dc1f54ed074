#pragma once

#include "core/tune/problem.hpp"

namespace tercet::tune {

struct Timed {
  Choice choice;
  double speed = 0;
};

struct Outcome {
  Timed start;
  /// These two are timed afresh, in turns, once the search is over. So the gain between them owes
  /// nothing to the luck by which `found` won.
  Timed usual, found;
  double noise = 0;  ///< of the gain: two standard errors
  int trials = 0;
  double seconds = 0;

  [[nodiscard]] double gain() const { return found.speed / usual.speed - 1; }
  [[nodiscard]] bool gains() const { return gain() > noise; }
  [[nodiscard]] const Timed& best() const { return gains() ? found : usual; }
};

/// Seconds since some start.
using Clock = std::function<double()>;

/// Climbs from `start` along one parameter at a time, and then two, for about `budget` seconds. It
/// needs seven trials at the least, however long they take.
Outcome search(const Problem& problem, const Choice& start, const Trial& trial, double budget,
               const Clock& clock);

/// Default against best, for a terminal. `unit` is that of the speeds.
std::string report(const Outcome& outcome, std::string_view unit);

}  // namespace tercet::tune
