// With no argument: Tercet on the GPU, and on TestEm3 also Tercet and Geant4 on one CPU core.
// With `measures`: what each part of the design is worth, on the GPU or else on all cores.
#include <fmt/format.h>

#include "geant4_peer.hpp"
#include "problems.hpp"

namespace tercet::transport {
namespace {

Timing time_geant4(const Settings& settings) {
  const PeerResults results = run_geant4(settings);
  double deposit = 0;
  for (const auto& [name, part] : results.volumes) deposit += part.mean;
  return {results.seconds, results.steps, deposit};
}

/// Returns the rate that it prints.
template <class Time>
double print_row(const std::string& name, const Settings& settings, Time time) {
  const auto [seconds, steps, deposit, spread] = median_of(settings, time);
  fmt::print("  {:<32} {:>7} {:>12.1f} {:>6.1f} % {:>14.0f} {:>13.1f}\n", name, settings.events,
             settings.events / seconds, 100 * spread, steps, deposit);
  std::fflush(stdout);
  return settings.events / seconds;
}

void print_rates(const Device& best) {
  const Device one_core = choose_device(DeviceRequest::cpu, 1);
  if (!best.gpu) fmt::print("No GPU rows: {}\n", best.why_no_gpu);
  for (const Problem& problem : std::span(problems).first(best.gpu ? 4 : 2)) {
    const Model model = problem.load();
    const auto tercet_on = [&](const Device& device) {
      return print_row("Tercet, " + device.name(), problem.settings(device),
                       [&](const Settings& s) { return time_tercet(problem, model, s, device); });
    };
    fmt::print("\n{:<34} {:>7} {:>12} {:>8} {:>14} {:>13}\n", problem.name, "events", "primaries/s",
               "spread", "steps/primary", "MeV deposited");
    if (best.gpu) tercet_on(best);
    if (!problem.gun.direction) continue;
    const double ours = tercet_on(one_core);
    const double theirs = print_row("Geant4 " + model.geant4_version + ", 1 thread",
                                    problem.settings(one_core), time_geant4);
    fmt::print("  On one core, Tercet (mixed precision) is {:.2f} times Geant4 (double).\n",
               ours / theirs);
  }
}

}  // namespace
}  // namespace tercet::transport

// NOLINTNEXTLINE(bugprone-exception-escape): only a failure to print the error can escape.
int main(int count, char** words) {
  using namespace tercet;
  const bool measures = count == 2 && std::string_view(words[1]) == "measures";
  try {
    if (count > 1 && !measures) throw std::runtime_error("expected no argument, or 'measures'");
    const Device best = choose_device(DeviceRequest::automatic);
    measures ? transport::print_measures(best) : transport::print_rates(best);
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
  }
}
