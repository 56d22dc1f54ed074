// The whole nonlinear step of the Cyclone turbulence example, against the bandwidth of the same
// device: on the GPU if there is one, and on two CPU cores. Arguments are more `table.key=value`.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/errors.hpp"
#include "core/io/installation.hpp"
#include "core/stopwatch.hpp"
#include "plasma/demands.hpp"
#include "plasma/io/reader.hpp"
#include "plasma/simulation.hpp"

namespace tercet::plasma {
namespace {

/// The distribution is read or written 12 times a step. The limit allows two more words for the
/// fields and moments.
constexpr double words_per_cell_step = 14;

using Settings = std::vector<std::string>;

struct Variant {
  const char* name;
  Settings settings;
  int gpu_steps, cpu_steps;  ///< in a stretch; zero to leave it out
};

std::array<Variant, 3> variants() {
  return {{{"usual", {}, 100, 4},
           {"collisions", {"collisions.nu_star=0.1"}, 100, 4},
           // A machine twice the size, so that the spacing across the field is the same.
           {"ten times",
            {"equilibrium.inverse_rho_star=360", "domain.wedge=4", "grid.r=256", "grid.theta=32",
             "grid.alpha=128", "grid.mu=10"},
            20,
            0}}};
}

/// Prints the median of three stretches of `steps` steps, after one to warm up.
void measure(const char* name, const Case& given, const Device& device, double bandwidth,
             int steps) {
  const auto cells = static_cast<double>(demands_of(given).cells);
  Simulation simulation(given, device);
  std::array<double, 4> rates{};
  for (double& rate : rates) {
    const Stopwatch watch;
    simulation.advance_towards(1e6, static_cast<std::uint64_t>(steps));
    rate = cells * steps / watch.seconds();
  }
  std::sort(rates.begin() + 1, rates.end());
  const double rate = rates[2];
  const bool mixed = given.precision == Precision::mixed;
  fmt::print("{:<11} {:<9} {:>9.3g} {:>12.3g} {:>6.1f} % {:>9.3f} {:>6.1f} % {:>10.1f}\n", name,
             mixed ? "mixed" : "double", cells, rate, 100 * (rates[3] - rates[1]) / rate,
             1e3 * cells / rate, 100 * rate * words_per_cell_step * (mixed ? 4 : 8) / bandwidth,
             static_cast<double>(simulation.device_bytes()) / cells);
  std::fflush(stdout);
}

void measure_on(const Device& device, std::span<char*> arguments) {
  const double bandwidth = memory_bandwidth(device);
  fmt::print("\n{}: the triad moves {:.1f} GB/s\n", device.name(), bandwidth / 1e9);
  fmt::print("{:<11} {:<9} {:>9} {:>12} {:>8} {:>9} {:>8} {:>10}\n", "case", "precision", "cells",
             "cell-steps/s", "spread", "ms/step", "share", "bytes/cell");
  for (const Variant& variant : variants()) {
    const int steps = device.gpu ? variant.gpu_steps : variant.cpu_steps;
    if (steps == 0) continue;
    Settings settings{"grid.r=128", "grid.theta=16", "grid.alpha=64", "grid.v=40", "grid.mu=8"};
    settings.insert(settings.end(), variant.settings.begin(), variant.settings.end());
    settings.insert(settings.end(), arguments.begin(), arguments.end());
    Case given =
        io::read_case(installation_root() / "share/tercet/cyclone-turbulence.toml", settings);
    for (const Precision precision : {Precision::full, Precision::mixed}) {
      given.precision = precision;
      try {
        measure(variant.name, given, device, bandwidth, steps);
      } catch (const InputError& error) {
        fmt::print("{:<11} {}\n", variant.name, error.what());
      }
    }
  }
}

void benchmark(std::span<char*> arguments) {
  fmt::print("A step is four stages. The share is of the triad, at {} words a cell and step.\n",
             words_per_cell_step);
  const Device best = choose_device(DeviceRequest::automatic);
  if (best.gpu) measure_on(best, arguments);
  measure_on(choose_device(DeviceRequest::cpu, 2), arguments);
  if (!best.gpu) fmt::print("\nNo GPU rows: {}\n", best.why_no_gpu);
}

}  // namespace
}  // namespace tercet::plasma

// NOLINTNEXTLINE(bugprone-exception-escape): only a failure to print the error can escape.
int main(int count, char** words) {
  try {
    tercet::plasma::benchmark({words + 1, words + count});
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
  }
}
