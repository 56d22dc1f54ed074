#include "plasma/io/summary.hpp"

#include "plasma/io/keys.hpp"
#include "plasma/io/scan/files.hpp"

namespace tercet::plasma::io {
namespace {

Json json_of(const Scan& scan, const ScanPoint& point, const ScanRow& row) {
  Json json;
  for (std::size_t n = 0; n < scan.axes.size(); ++n)
    json["values"][scan.axes[n].key] = point.values[n];
  if (row.n) json.update({{"n", *row.n}, {"k_theta_rho", row.k_theta}});
  json.update({{"folder", folder_of(point)},
               {"status", row.status},
               {"converged", row.reason.empty()},
               {"reason", row.reason}});
  for (const ScanResult& result : row.results) {
    json["results"][result.name] = {
        {"mean", result.mean}, {"error", result.error}, {"units", result.units}};
  }
  return json;
}

}  // namespace

std::string summary_text(const Scan& scan, const ScanOutcome& outcome, const Appendix& appendix) {
  const ScanPoint& first = scan.points.front();
  Json keys;
  for (const ScanAxis& axis : scan.axes) keys[axis.key] = axis.values;
  Json points;
  PointResults all;
  const Json precision = name_of(first.plan.given.precision);
  std::size_t in_other_precision = 0;
  for (std::size_t n = 0; n < scan.points.size(); ++n) {
    const PointResults& point = outcome.points[n];
    for (const ScanRow& row : point.rows)
      points.emplace_back(json_of(scan, scan.points[n], row))["precision"] = point.precision;
    if (!point.precision.is_null() && point.precision != precision) ++in_other_precision;
    all.seconds += point.seconds;
    all.step_seconds += point.step_seconds;
    all.cell_steps += point.cell_steps;
  }
  std::vector<std::string> warnings = scan.warnings();
  if (in_other_precision > 0) {
    warnings.push_back(fmt::format("{} of the {} points did not run in {} precision",
                                   in_other_precision, scan.points.size(),
                                   name_of(first.plan.given.precision)));
  }
  const double rate = all.step_seconds > 0 ? all.cell_steps / all.step_seconds : 0;
  const Json body{{"inputs", echo_of(first.plan.given)},
                  {"device", json_of(first.plan.device)},
                  {"precision", precision},
                  {"timings", {{"steps", all.step_seconds}, {"total", all.seconds}}},
                  {"rate", {{"cell_steps_per_second", rate}}},
                  {"status", name_of(outcome.status)},
                  {"message", outcome.message},
                  {"warnings", warnings},
                  {"started_from", outcome.started_from},
                  {"scan",
                   {{"keys", keys},
                    {"first_point", first.settings},
                    {"keep_checkpoints", outcome.keeps_checkpoints}}},
                  {"points", points}};
  return json_text(summary_of("plasma", body, appendix));
}

}  // namespace tercet::plasma::io
