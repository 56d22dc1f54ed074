// Prints the nanoseconds that a scope and a counter cost together when nothing is traced.
#include <fmt/format.h>

#include "core/stopwatch.hpp"
#include "core/trace/scope.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): only a failure to print can escape.
int main() {
  using namespace tercet;
  constexpr unsigned count = 20'000'000;
  const Stopwatch clock;
  for (unsigned k = 0; k < count; ++k) {
    const trace::Step step("step", k);
    trace::count("count", k);
  }
  fmt::print("{}\n", 1e9 * clock.seconds() / count);
}
