// TestEm3 with 10 GeV electrons, 0.7 mm cuts, all physics and all scoring: Tercet on the GPU and on
// one CPU core, and Geant4 on one core, without a field and in 1 T.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/io/installation.hpp"
#include "geant4_peer.hpp"
#include "transport/geant4/load.hpp"
#include "transport/run.hpp"

namespace tercet::transport {
namespace {

/// The primaries of the Celeritas runs in docs/transport-performance.md.
constexpr uint32_t gpu_events = 62'400;
constexpr uint32_t cpu_events = 100;

struct Timing {
  double seconds, steps, argon;
};

Timing time_tercet(const Model& model, const Settings& settings, const Device& device) {
  const Results results = run(model, settings, device);
  const auto steps =
      static_cast<double>(results.effort.charged_steps + results.effort.photon_steps);
  const auto argon = std::ranges::find(results.materials, "G4_lAr", &NamedEstimate::name);
  return {results.seconds, steps / settings.events, argon->value.mean};
}

Timing time_geant4(const Settings& settings) {
  const PeerResults results = run_geant4(settings);
  double argon = 0;
  for (const auto& [name, deposit] : results.volumes)
    argon += name.starts_with("gap") ? deposit.mean : 0;
  return {results.seconds, results.steps, argon};
}

/// Prints the median of three runs with different seeds, and returns its rate.
template <class Time>
double measure(const std::string& name, Settings settings, uint32_t events, Time time) {
  settings.events = events;
  std::array<Timing, 3> runs{};
  for (Timing& timing : runs) {
    timing = time(settings);
    ++settings.seed;
  }
  std::ranges::sort(runs, {}, &Timing::seconds);
  const auto& [seconds, steps, argon] = runs[1];
  fmt::print("  {:<32} {:>7} {:>12.1f} {:>6.1f} % {:>14.0f} {:>13.1f}\n", name, events,
             events / seconds, 100 * (runs[2].seconds - runs[0].seconds) / seconds, steps, argon);
  std::fflush(stdout);
  return events / seconds;
}

void benchmark() {
  const Model model = load_gdml(installation_root() / "share/tercet/testem3.gdml");
  const Device best = choose_device(DeviceRequest::automatic);
  const Device one_core = choose_device(DeviceRequest::cpu, 1);
  if (!best.gpu) fmt::print("No GPU rows: {}\n", best.why_no_gpu);
  for (const double tesla : {0.0, 1.0}) {
    const Settings settings{.gun = {Particle::electron, 10'000, {-220, 0, 0}, Vec3d{1, 0, 0}},
                            .field = {0, 0, tesla}};
    const auto tercet_on = [&](const Device& device, uint32_t events) {
      return measure("Tercet, " + device.name(), settings, events,
                     [&](const Settings& s) { return time_tercet(model, s, device); });
    };
    fmt::print("\n{:<34} {:>7} {:>12} {:>8} {:>14} {:>13}\n", fmt::format("TestEm3, {} T", tesla),
               "events", "primaries/s", "spread", "steps/primary", "MeV in argon");
    if (best.gpu) tercet_on(best, gpu_events);
    const double ours = tercet_on(one_core, cpu_events);
    const double theirs =
        measure("Geant4 " + model.geant4_version + ", 1 thread", settings, cpu_events, time_geant4);
    fmt::print("  On one core, Tercet (mixed precision) is {:.2f} times Geant4 (double).\n",
               ours / theirs);
  }
}

}  // namespace
}  // namespace tercet::transport

// NOLINTNEXTLINE(bugprone-exception-escape): only a failure to print the error can escape.
int main() {
  try {
    tercet::transport::benchmark();
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
  }
}
