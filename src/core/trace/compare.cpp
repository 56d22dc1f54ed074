#include "core/trace/compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>

#include "core/io/json_file.hpp"
#include "core/io/output_folder.hpp"
#include "core/io/text.hpp"

namespace tercet::trace {
namespace {

/// Named numbers, in the order in which they were written.
using Figures = nlohmann::ordered_map<std::string, double>;

struct Run {
  std::string file, engine, device;
  Json inputs;
  Figures rates, timings;

  // From a profile. Times are in microseconds for each unit of work.
  std::string unit;
  Figures stages, overall;
  std::map<std::string, Figures> kernels;  ///< by stage
};

Figures figures_of(const Json& entries, const std::function<double(const Json&)>& value) {
  Figures figures;
  for (const auto& [name, entry] : entries.items()) figures[printable(name)] = value(entry);
  return figures;
}

void read_profile(const Json& profile, Run& run) {
  const double work = profile.at("work").at("count");
  if (!(work > 0)) return;
  run.unit = printable(profile["work"].at("unit").get<std::string>());
  const auto each = [&](const Json& cost) { return 1e6 * cost.at("seconds").get<double>() / work; };
  run.stages = figures_of(profile.at("stages"), each);
  for (const auto& [name, stage] : profile["stages"].items())
    run.kernels[printable(name)] = figures_of(stage.at("kernels"), each);
  if (!profile.at("gpu_idle").is_null())
    run.overall["GPU idle"] = profile["gpu_idle"].get<double>() * each(profile);
  run.overall["in all"] = each(profile);
}

Run read_run(std::filesystem::path file) {
  if (std::error_code ignored; std::filesystem::is_directory(file, ignored)) file /= summary_name;
  try {
    const Json summary = read_json(file);
    const auto number = [](const Json& value) { return value.is_null() ? 0 : value.get<double>(); };
    Run run{printable(file.string()),
            printable(summary.at("engine").get<std::string>()),
            printable(summary.at("device").at("name").get<std::string>()),
            summary.at("inputs").get_ref<const Json::object_t&>(),
            figures_of(summary.at("rate"), number),
            figures_of(summary.at("timings"), number)};
    run.inputs["precision"] = summary.value("precision", "");
    if (summary.contains("tuning")) run.inputs["parameters"] = summary["tuning"].at("values");
    if (summary.contains("profile")) read_profile(summary["profile"], run);
    return run;
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{}: {}; expected a run's summary.json", file.string(), error.what()));
  } catch (const Json::exception& error) {
    throw InputError(
        fmt::format("{}: this is not a run's summary.json ({})", file.string(), error.what()));
  }
}

/// Those of `a`, and then those that only `b` has.
template <class Entries>
std::vector<std::string> names_in(const Entries& a, const Entries& b) {
  std::vector<std::string> names;
  for (const Entries* entries : {&a, &b}) {
    for (const auto& [name, value] : *entries) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return names;
}

std::string row(const std::string& name, std::string_view indent, const Figures& a,
                const Figures& b) {
  const auto cell = [&](const Figures& figures) {
    return figures.count(name) > 0 ? fmt::format("{:.4g}", figures.at(name)) : "-";
  };
  const bool both = a.count(name) > 0 && b.count(name) > 0 && b.at(name) > 0;
  return fmt::format("{:<32}{:>12}{:>12}{}\n", std::string(indent) + name, cell(a), cell(b),
                     both ? fmt::format("{:>10.3g}", a.at(name) / b.at(name)) : "");
}

std::string rows(std::string_view indent, const Figures& a, const Figures& b) {
  std::string text;
  for (const std::string& name : names_in(a, b)) text += row(name, indent, a, b);
  return text;
}

std::string heading(std::string_view title) {
  return fmt::format("\n{:<32}{:>12}{:>12}{:>10}\n", title, "A", "B", "A / B");
}

std::string stage_table(Run& a, Run& b) {
  std::string text = heading("microseconds per " + a.unit);
  for (const std::string& name : names_in(a.stages, b.stages))
    text += row(name, "  ", a.stages, b.stages) + rows("    ", a.kernels[name], b.kernels[name]);
  return text + rows("  ", a.overall, b.overall);
}

void tell_differences(Run& a, Run& b, const Tell& tell) {
  auto names = names_in(a.inputs.get_ref<const Json::object_t&>(),
                        b.inputs.get_ref<const Json::object_t&>());
  std::erase_if(names, [&](const std::string& name) { return a.inputs[name] == b.inputs[name]; });
  if (!names.empty()) tell("note", fmt::format("the runs differ in {}", fmt::join(names, ", ")));
}

}  // namespace

std::string compare(const std::filesystem::path& a, const std::filesystem::path& b,
                    const Tell& tell) {
  std::array runs{read_run(a), read_run(b)};
  auto& [first, second] = runs;
  if (first.engine != second.engine) {
    throw InputError(fmt::format("{} is a {} run and {} is a {} run; expected two of one engine",
                                 first.file, first.engine, second.file, second.engine));
  }
  tell_differences(first, second, tell);
  for (const Run& run : runs) {
    if (run.unit.empty())
      tell("note", run.file + " has no profile of any step; run with --profile to compare stages");
  }
  const bool staged = !first.unit.empty() && !second.unit.empty();
  return fmt::format("A: {} ({})\nB: {} ({})\n", first.file, first.device, second.file,
                     second.device) +
         (staged ? stage_table(first, second) : "") + heading("seconds") +
         rows("  ", first.timings, second.timings) + heading("rates") +
         rows("  ", first.rates, second.rates);
}

}  // namespace tercet::trace
