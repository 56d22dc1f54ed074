#include "core/trace/report.hpp"

#include <fmt/format.h>

#include "core/io/summary.hpp"

namespace tercet::trace {
namespace {

double percent(const Json& share) { return 100 * share.get<double>(); }

std::string rows_of(const Json& costs) {
  std::string text;
  for (const auto& [name, cost] : costs.items()) {
    text += fmt::format("  {:<26}{:>11.4f}{:>9}{:>11}\n", name, cost["seconds"].get<double>(), "",
                        cost["calls"].get<std::uint64_t>());
  }
  return text;
}

}  // namespace

std::string largest_cost(const Json& profile) {
  const Json& stages = profile["stages"];
  if (stages.empty()) return "No stage of any step was timed.";
  const Json& top = stages.front();
  double staged = 0;
  for (const Json& stage : stages) staged += percent(stage["share"]);
  const bool gpu = !profile["gpu_idle"].is_null();
  const double rest = gpu ? percent(profile["gpu_idle"]) : 100 - staged;
  if (rest > percent(top["share"])) {
    return fmt::format(
        "The largest cost, at {:.0f} % of the time, is {}.", rest,
        gpu ? "an idle GPU: it waits for the host, or its kernels are too short to keep it busy"
            : "outside the stages: threads wait, or the host has other work");
  }
  const std::string pace = top.contains("share_of_limit")
                               ? fmt::format(" and moves data at {:.0f} % of the memory's limit",
                                             percent(top["share_of_limit"]))
                               : "";
  return fmt::format("The largest cost is the stage '{}', which runs for {:.0f} % of the time{}.",
                     stages.begin().key(), percent(top["share"]), pace);
}

std::string report(const Json& profile) {
  std::string text =
      fmt::format("\nProfile of {:.0f} {}s in {:.4g} s\n\n{:<28}{:>11}{:>9}{:>11}{:>9}{:>11}\n",
                  profile["work"]["count"].get<double>(),
                  profile["work"]["unit"].get<std::string>(), profile["seconds"].get<double>(),
                  "stage and kernel", "seconds", "share", "calls", "GB/s", "of limit");
  for (const auto& [name, stage] : profile["stages"].items()) {
    text += fmt::format("{:<28}{:>11.4f}{:>7.1f} %", name, stage["seconds"].get<double>(),
                        percent(stage["share"]));
    if (stage.contains("bytes_per_second")) {
      text += fmt::format("{:>20.1f}{:>9.1f} %", stage["bytes_per_second"].get<double>() / 1e9,
                          percent(stage["share_of_limit"]));
    }
    text += '\n' + rows_of(stage["kernels"]);
  }
  text += "\nhost, set-up and output included\n" + rows_of(profile["host"]);
  text += fmt::format("\nThe memory's measured limit is {:.1f} GB/s.\n",
                      profile["bandwidth_limit"].get<double>() / 1e9);
  if (!profile["gpu_idle"].is_null()) {
    text += fmt::format(
        "The GPU was idle for {:.1f} % of the time. Kernels that run side by side each count in "
        "full.\n",
        percent(profile["gpu_idle"]));
  }
  return text + profile["largest_cost"].get<std::string>() + '\n';
}

}  // namespace tercet::trace
