// With no argument: Tercet on the GPU, and on TestEm3 also Tercet and Geant4 on one CPU core.
// With `measures`: what each part of the design is worth, on the GPU or else on all cores.
// With `detectors FOLDER`: TileCal and LHCb, from their files there.
#include <fmt/format.h>

#include "problems.hpp"

namespace tercet::transport {
namespace {

void print_rates(const Device& best) {
  const Device one_core = choose_device(DeviceRequest::cpu, 1);
  if (!best.gpu) fmt::print("No GPU rows: {}\n", best.why_no_gpu);
  for (const Problem& problem : std::span(problems).first(best.gpu ? 4 : 2)) {
    const Model model = problem.load();
    const auto tercet_on = [&](const Device& device) {
      return print_row("Tercet, " + device.name(), problem.settings(device),
                       [&](const Settings& s) { return time_tercet(problem, model, s, device); });
    };
    print_heading(problem.name);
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
  const bool detectors = count == 3 && std::string_view(words[1]) == "detectors";
  try {
    if (count > 1 && !measures && !detectors)
      throw std::runtime_error("expected no argument, 'measures', or 'detectors FOLDER'");
    const Device best = choose_device(DeviceRequest::automatic);
    if (measures) transport::print_measures(best);
    if (detectors) transport::print_detectors(words[2], best);
    if (count == 1) transport::print_rates(best);
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
  }
}
