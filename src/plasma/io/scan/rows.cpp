#include "plasma/io/scan/rows.hpp"

#include <fmt/ranges.h>

#include "core/io/text.hpp"
#include "plasma/io/scales.hpp"

namespace tercet::plasma::io {
namespace {

/// Null if there is none.
Json member(const Json& json, const std::string& name) {
  return json.is_object() ? json.value(name, Json()) : Json();
}

double number_in(const Json& value) { return value.is_number() ? value.get<double>() : missing; }
std::string text_in(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }

/// A mode has its errors beside its rates, and other results have them inside.
Average average_in(const Json& group, const std::string& name) {
  const Json value = member(group, name);
  if (!value.is_object()) return {number_in(value), number_in(member(group, name + "_error"))};
  return {number_in(member(value, "mean")), number_in(member(value, "error"))};
}

/// `groups` has the results under the names of the case's headlines.
std::vector<ScanResult> results_of(const Json& groups, const Case& given) {
  std::vector<ScanResult> results;
  const auto add = [&](const Headlines& group, const char* suffix) {
    const bool is_balance = std::string_view(group.name) == "power_balance";
    for (const auto& [name, label, units, average] : group.items) {
      results.push_back({fmt::format("{}{}{}", is_balance ? "power_" : "", name, suffix), units,
                         (is_balance ? "power balance: " : "") + printable(label), average.mean,
                         average.error});
    }
  };
  std::vector<Headlines> headlines = headlines_of(given);
  for (Headlines& group : headlines) {
    for (Headline& item : group.items)
      item.average = average_in(member(groups, group.name), item.name);
    add(group, "");
  }
  if (!given.units) return results;
  for (const Headlines& group : headlines) add(in_si(given, group), "_si");
  return results;
}

std::string reason_for(const std::string& status, const Json& summary, const Json& doubts) {
  if (status == "not_run") return "not yet run";
  if (status == "blow_up") return "blew up: " + text_in(member(summary, "message"));
  if (status != "completed") return "not finished";
  std::vector<std::string> texts;
  for (const Json& doubt : doubts) texts.push_back(text_in(doubt));
  return fmt::format("{}", fmt::join(texts, ". "));
}

}  // namespace

PointResults results_in(const Json& summary, const Plan& plan) {
  const Case& given = plan.given;
  const std::string status = summary.is_null() ? "not_run" : text_in(member(summary, "status"));
  PointResults point{.is_finished = status == "completed" || status == "blow_up"};
  if (!summary.is_null()) {
    point.precision = member(summary, "precision");
    point.seconds = number_in(member(member(summary, "timings"), "total"));
    point.step_seconds = number_in(member(member(summary, "timings"), "steps"));
    point.cell_steps =
        point.step_seconds * number_in(member(member(summary, "rate"), "cell_steps_per_second"));
  }
  if (given.run != Run::linear) {
    point.rows = {{.status = status,
                   .reason = reason_for(status, summary, member(summary, "doubts")),
                   .results = results_of(summary, given)}};
    return point;
  }
  const Json modes = member(summary, "modes");
  for (std::size_t task = 0; task < plan.tasks.size(); ++task) {
    const Json mode = modes.is_array() && task < modes.size() ? modes[task] : Json();
    const std::uint32_t n = plan.tasks[task].given.domain.wedge;
    point.rows.push_back({n, Scales(given).k_theta(n), status,
                          reason_for(status, summary, member(mode, "doubts")),
                          results_of({{"mode", mode}}, given)});
  }
  return point;
}

}  // namespace tercet::plasma::io
