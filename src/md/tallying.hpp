#pragma once

#include "md/state.hpp"

namespace tercet::md {

/// A stage whose result is not wanted. The compiler then drops the work that went into it.
template <auto Stage, class... Args>
TERCET_INLINE void discarding(const Args&... args, uint32_t index) {
  static_cast<void>(Stage(args..., index));
}

template <auto Field, class Total, class... Args>
TERCET_INLINE void store_tally(const State& state, const Args&... /*args*/, const Total& total) {
  state.globals->tallies.*Field = total;
}

/// Runs a stage that returns a tally. If `measure` is set, the sum goes to a field of Tallies,
/// even if this rank has nothing to add.
template <auto Stage, auto Field, class Executor, class... Args>
void tallying(Executor& executor, bool measure, uint32_t count, const State& state,
              const Args&... args) {
  using Total = decltype(Stage(state, args..., count));
  if (measure) {
    executor.template sum<Stage, store_tally<Field, Total, Args...>>(count, state, args...);
  } else {
    executor.template for_each<discarding<Stage, State, Args...>>(count, state, args...);
  }
}

}  // namespace tercet::md
