// The whole nonlinear step of the Cyclone turbulence example, against the bandwidth of the same
// device: on the GPU if there is one, and on two CPU cores. Arguments are more `table.key=value`.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/io/installation.hpp"
#include "core/stopwatch.hpp"
#include "plasma/demands.hpp"
#include "plasma/io/reader.hpp"
#include "plasma/simulation.hpp"

namespace tercet::plasma {
namespace {

/// The distribution is read or written 13 times a step. The limit allows two more words for the
/// fields and moments.
constexpr double bytes_per_cell_step = 15 * sizeof(double);

/// Prints the median of three stretches of about `steps` steps, after one to warm up.
void measure(const Case& given, const Device& device, int steps) {
  const double bandwidth = memory_bandwidth(device);
  const auto cells = static_cast<double>(demands_of(given).cells);
  Simulation simulation(given, device);
  Sample last = simulation.sample();
  std::array<double, 4> rates{};
  for (double& rate : rates) {
    const Stopwatch watch;
    simulation.advance_to(last.time + (steps - 0.5) * last.time_step);
    const double seconds = watch.seconds();
    const Sample now = simulation.sample();
    rate = cells * static_cast<double>(now.steps - last.steps) / seconds;
    last = now;
  }
  std::sort(rates.begin() + 1, rates.end());
  const double rate = rates[2];
  fmt::print("{:<24} {:>12.3g} {:>6.1f} % {:>9.2f} {:>11.1f} {:>7.1f} % {:>10.1f}\n", device.name(),
             rate, 100 * (rates[3] - rates[1]) / rate, 1e3 * cells / rate, bandwidth / 1e9,
             100 * rate * bytes_per_cell_step / bandwidth,
             static_cast<double>(simulation.device_bytes()) / cells);
  std::fflush(stdout);
}

void benchmark(std::span<char*> arguments) {
  std::vector<std::string> settings{"grid.r=128", "grid.theta=16", "grid.alpha=64", "grid.v=40",
                                    "grid.mu=8"};
  settings.insert(settings.end(), arguments.begin(), arguments.end());
  const Case given =
      io::read_case(installation_root() / "share/tercet/cyclone-turbulence.toml", settings);
  const auto& [r, theta, alpha, v, mu] = given.grid;
  fmt::print("FP64, {} x {} x {} x {} x {} in r, theta, alpha, v and mu. A step is four stages.\n",
             r, theta, alpha, v, mu);
  fmt::print("The share is of the triad's bandwidth, at {} bytes a cell and step.\n\n",
             bytes_per_cell_step);
  fmt::print("{:<24} {:>12} {:>8} {:>9} {:>11} {:>9} {:>10}\n", "device", "cell-steps/s", "spread",
             "ms/step", "triad, GB/s", "share", "bytes/cell");
  const Device best = choose_device(DeviceRequest::automatic);
  if (best.gpu) measure(given, best, 100);
  measure(given, choose_device(DeviceRequest::cpu, 2), 4);
  if (!best.gpu) fmt::print("\nNo GPU row: {}\n", best.why_no_gpu);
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
