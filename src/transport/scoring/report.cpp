#include "transport/scoring/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/text.hpp"

namespace tercet::transport {
namespace {

constexpr std::size_t max_rows = 8;

/// To the second digit of the error.
std::string row(const std::string& name, const Estimate& value, double gun_energy) {
  const int decimals =
      value.error > 0 ? std::clamp(1 - static_cast<int>(std::floor(std::log10(value.error))), 0, 9)
                      : 3;
  return fmt::format("  {:<26} {:>14.{}f} +- {:<11.{}f} {:6.2f} %\n", printable(name), value.mean,
                     decimals, value.error, decimals,
                     gun_energy > 0 ? 100 * value.mean / gun_energy : 0);
}

std::string largest(const char* title, std::vector<NamedEstimate> rows, double gun_energy) {
  std::erase_if(rows, [](const NamedEstimate& r) { return r.value.mean <= 0; });
  if (rows.empty()) return {};
  std::ranges::stable_sort(rows, std::greater{},
                           [](const NamedEstimate& r) { return r.value.mean; });
  std::string text = fmt::format("\n{}\n", title);
  for (std::size_t i = 0; i < std::min(rows.size(), max_rows); ++i) {
    text += row(rows[i].name, rows[i].value, gun_energy);
  }
  if (rows.size() > max_rows)
    text += fmt::format("  and {} more in summary.json\n", rows.size() - max_rows);
  return text;
}

}  // namespace

std::string report(const Results& results) {
  const Settings& settings = results.settings;
  const auto& census = results.primaries;
  const double energy = census ? census->mean_energy : settings.gun.energy;
  const std::string what =
      census ? fmt::format("events with a mean of {:g} MeV", energy)
             : fmt::format("x {} of {:g} MeV", name_of(settings.gun.particle), energy);
  std::string text = fmt::format("{} {} in {:.3g} s ({:.4g} events/s)\n\n", settings.events, what,
                                 results.seconds, settings.events / results.seconds);
  text +=
      fmt::format("MeV per event, and share of the {} energy\n", census ? "primaries'" : "gun's");
  text += row("deposited", results.deposit, energy);
  text += row("escaped", results.escaped, energy);
  if (!results.kills.empty()) text += row("in killed tracks", results.killed, energy);
  text += fmt::format("  {:<26} {:>14.4g}\n", "rms of the deposit", results.deposit_rms);
  return text + largest("By material", results.materials, energy) +
         largest("By volume", results.volumes, energy);
}

std::vector<std::string> kill_warnings(const Results& results) {
  std::vector<Kills> worst = results.kills;
  std::ranges::stable_sort(worst, std::greater{}, &Kills::energy);
  std::vector<std::string> lines;
  for (const auto& [volume, fault, count, energy, example] : worst) {
    if (lines.size() == 3) {
      lines.emplace_back("tracks were killed in more volumes: see summary.json");
      break;
    }
    lines.push_back(fmt::format(
        "killed {} {} track{} with {:.4g} MeV in '{}', such as a {:.4g} MeV {} of event {} at "
        "({:g}, {:g}, {:g}) mm",
        count, name_of(fault), count == 1 ? "" : "s", energy, volume, example.energy,
        name_of(example.particle), example.event, example.position.x, example.position.y,
        example.position.z));
  }
  return lines;
}

}  // namespace tercet::transport
