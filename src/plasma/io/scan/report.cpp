#include <fmt/format.h>

#include <cmath>

#include "core/io/text.hpp"
#include "plasma/io/scan/files.hpp"

namespace tercet::plasma::io {
namespace {

using Line = std::vector<std::string>;

/// The first three, the first of them in SI, and those that say how a flux-driven run stands.
std::vector<ScanResult> columns_of(const ScanRow& row) {
  std::vector<ScanResult> columns;
  const std::vector<std::string> wanted{"temperature", "power_imbalance",
                                        row.results.front().name + "_si"};
  for (std::size_t n = 0; n < row.results.size(); ++n) {
    const ScanResult& result = row.results[n];
    if ((n < 3 && !result.name.ends_with("_si")) || std::ranges::count(wanted, result.name) > 0)
      columns.push_back(result);
  }
  return columns;
}

std::string cell_of(const ScanRow& row, const ScanResult& column) {
  const auto own = std::ranges::find(row.results, column.name, &ScanResult::name);
  if (own == row.results.end() || std::isnan(own->mean)) return "-";
  return fmt::format("{:.4g} +- {:.2g}", own->mean, own->error);
}

std::string aligned(const std::vector<Line>& lines) {
  std::vector<std::size_t> widths(lines.front().size());
  for (const Line& line : lines) {
    for (std::size_t n = 0; n < line.size(); ++n) widths[n] = std::max(widths[n], line[n].size());
  }
  std::string text;
  for (const Line& line : lines) {
    for (std::size_t n = 0; n < line.size(); ++n)
      text += fmt::format("{:{}}  ", line[n], widths[n]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

/// The names, and the units below them.
std::vector<Line> heading_of(const Scan& scan, bool has_n, const std::vector<ScanResult>& columns) {
  Line names;
  for (const ScanAxis& axis : scan.axes) names.push_back(axis.key);
  if (has_n) names.insert(names.end(), {"n", "k_theta_rho"});
  Line units(names.size());
  for (const ScanResult& column : columns) {
    names.push_back(column.name);
    units.emplace_back(column.units == "1" ? "" : column.units);
  }
  names.emplace_back("converged");
  return {names, units};
}

}  // namespace

std::string report(const Scan& scan, const ScanOutcome& outcome) {
  const ScanRow& first = outcome.points.front().rows.front();
  const std::vector<ScanResult> columns = columns_of(first);
  std::vector<Line> lines = heading_of(scan, first.n.has_value(), columns);
  std::string reasons;
  int doubted = 0;
  for (std::size_t place = 0; place < scan.points.size(); ++place) {
    for (const ScanRow& row : outcome.points[place].rows) {
      Line& line = lines.emplace_back();
      for (const Json& value : scan.points[place].values) line.push_back(printable(text_of(value)));
      if (first.n)
        line.insert(line.end(), {fmt::to_string(*row.n), fmt::format("{:.3f}", row.k_theta)});
      for (const ScanResult& column : columns) line.push_back(cell_of(row, column));
      if (row.reason.empty() || !outcome.points[place].is_finished) {
        line.push_back(row.reason.empty() ? "yes" : "no: " + row.reason);
        continue;
      }
      line.push_back(fmt::format("no ({})", ++doubted));
      reasons += fmt::format("({}) {}\n", doubted, printable(row.reason));
    }
  }
  return aligned(lines) + (reasons.empty() ? "" : "\n" + reasons);
}

}  // namespace tercet::plasma::io
