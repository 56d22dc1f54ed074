// The benchmark's problems, with 0.7 mm cuts, all physics and all scoring.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/io/installation.hpp"
#include "geant4_peer.hpp"
#include "transport/geant4/load.hpp"
#include "transport/run.hpp"

namespace tercet::transport {

struct Problem {
  const char* name;
  const char* file;
  Gun gun;
  double tesla;
  uint32_t gpu_events;  ///< for the first four, those of the Celeritas runs in the docs
  /// Half of the primaries are positrons. They are a run of their own, with its own start and tail.
  bool both_charges = false;

  [[nodiscard]] Model load() const {
    return load_gdml(installation_root() / "share/tercet" / file);
  }

  /// On the CPU, a few seconds' worth.
  [[nodiscard]] Settings settings(const Device& device) const {
    const auto cpu_events =
        static_cast<uint32_t>(1e6 / gun.energy) * static_cast<uint32_t>(device.threads);
    return {.gun = gun, .field = {0, 0, tesla}, .events = device.gpu ? gpu_events : cpu_events};
  }
};

inline const Gun beam{Particle::electron, 10'000, {-220, 0, 0}, Vec3d{1, 0, 0}};
inline const Gun isotropic{Particle::electron, 10'000};

inline const std::array problems{
    Problem{"TestEm3", "testem3.gdml", beam, 0, 62'400},
    Problem{"TestEm3, 1 T", "testem3.gdml", beam, 1, 62'400},
    Problem{"simple-cms, 1 T", "simple-cms.gdml", isotropic, 1, 83'200},
    Problem{"testem15, 1 T", "testem15.gdml", isotropic, 1, 83'200, true},
    Problem{"barrel, 3.8 T", "barrel.gdml", {Particle::electron, 1000}, 3.8, 60'000}};

struct Timing {
  double seconds = 0;
  double steps = 0, deposit = 0;  ///< for each primary
  double spread = 0;              ///< of the seconds, relative
};

inline Timing time_tercet(const Problem& problem, const Model& model, Settings settings,
                          const Device& device) {
  const uint32_t parts = problem.both_charges ? 2 : 1;
  const double events = settings.events;
  settings.events /= parts;
  Timing timing;
  for (uint32_t part = 0; part < parts; ++part, settings.gun.particle = Particle::positron) {
    const Results results = run(model, settings, device);
    timing.seconds += results.seconds;
    timing.steps +=
        static_cast<double>(results.effort.charged_steps + results.effort.photon_steps) / events;
    timing.deposit += results.deposit.mean / parts;
  }
  return timing;
}

/// The median of three runs with different seeds.
template <class Time>
Timing median_of(Settings settings, Time time) {
  std::array<Timing, 3> runs{};
  for (Timing& timing : runs) {
    timing = time(settings);
    ++settings.seed;
  }
  std::ranges::sort(runs, {}, &Timing::seconds);
  runs[1].spread = (runs[2].seconds - runs[0].seconds) / runs[1].seconds;
  return runs[1];
}

inline Timing time_geant4(const Settings& settings) {
  const PeerResults results = run_geant4(settings);
  return {results.seconds, results.steps, results.deposit};
}

inline void print_heading(std::string_view name) {
  fmt::print("\n{:<34} {:>7} {:>12} {:>8} {:>14} {:>13}\n", name, "events", "primaries/s", "spread",
             "steps/primary", "MeV deposited");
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

/// What each measure is worth on each problem, as a Markdown table.
void print_measures(const Device& device);

void print_detectors(const std::filesystem::path& folder, const Device& device);

}  // namespace tercet::transport
