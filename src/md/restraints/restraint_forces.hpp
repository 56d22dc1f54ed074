#pragma once

#include "md/forces/force_sum.hpp"
#include "md/workspace.hpp"

namespace tercet::md {

template <class Executor, class Real>
class RestraintForces {
 public:
  explicit RestraintForces(Workspace<Executor>& /*space*/) {}

  /// Once all other forces on the rank's atoms are in the sum. If `measure` is set, it leaves the
  /// rank's part of the tallies.
  void add(const ForceSum<Real>& /*sum*/, bool /*measure*/) {}
};

}  // namespace tercet::md
