#include "plasma/io/scan/points.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/io/text.hpp"
#include "plasma/io/entries.hpp"
#include "plasma/io/file_names.hpp"

namespace tercet::plasma::io {
namespace {

using Texts = std::vector<std::string>;

/// Splits at the commas that are outside brackets and quotes.
Texts items_of(std::string_view list) {
  Texts items(1);
  int depth = 0;
  char quote = 0;
  for (const char c : list) {
    if (c == ',' && depth <= 0 && quote == 0) {
      items.emplace_back();
      continue;
    }
    if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '[' || c == ']') {
      depth += c == '[' ? 1 : -1;
    } else if ((c == '"' || c == '\'') && printable(items.back()).empty()) {
      quote = c;
    }
    items.back() += c;
  }
  return items;
}

struct Asked {
  std::string key;
  Texts settings;
};

Asked asked_by(const std::string& option) {
  const std::size_t equals = option.find('=');
  Asked asked{known_name(printable(option.substr(0, equals)))};
  for (const std::string& item :
       items_of(equals == std::string::npos ? "" : std::string_view(option).substr(equals + 1))) {
    if (asked.key.empty() || printable(item).empty()) {
      throw InputError(
          fmt::format("--scan: found '{:.200}', expected table.key=value,value,...", option));
    }
    asked.settings.push_back(fmt::format("{}={}", asked.key, printable(item)));
  }
  return asked;
}

std::vector<Asked> asked_by(std::span<const std::string> options) {
  if (options.size() > Scan::most_keys) {
    throw InputError(
        fmt::format("--scan: found {} keys, expected at most {}", options.size(), Scan::most_keys));
  }
  std::vector<Asked> all;
  double points = 1;
  for (const std::string& option : options) {
    const Asked asked = asked_by(option);
    if (std::ranges::count(all, asked.key, &Asked::key) > 0)
      throw InputError(fmt::format("--scan: {}: found twice, expected once", asked.key));
    points *= static_cast<double>(asked.settings.size());
    all.push_back(asked);
  }
  if (points > Scan::most_points) {
    throw InputError(
        fmt::format("--scan: found {:g} points, expected at most {}", points, Scan::most_points));
  }
  return all;
}

ScanAxis axis_of(const std::filesystem::path& file, const Asked& asked) {
  ScanAxis axis{asked.key};
  for (const std::string& setting : asked.settings) {
    const Json value = at_point(
        setting, [&] { return Entries(file, std::span(&setting, 1)).all().at(axis.key).value; });
    if (std::ranges::count(axis.values, value) > 0)
      throw InputError(
          fmt::format("--scan: found {:.200} twice, expected each value once", setting));
    axis.values.push_back(value);
  }
  return axis;
}

/// It starts with a key and has no slash, so it is one plain name. If the values do not fit in
/// that, their digest tells it from others.
std::string name_of(const std::vector<ScanAxis>& axes, const std::vector<Json>& values) {
  constexpr std::size_t longest = 120;
  Texts parts;
  for (std::size_t n = 0; n < axes.size(); ++n)
    parts.push_back(fmt::format("{}={}", axes[n].key, text_of(values[n])));
  std::ranges::sort(parts);
  const std::string whole = fmt::format("{}", fmt::join(parts, ","));
  std::string name = whole.substr(0, longest);
  const auto is_odd = [](unsigned char c) {
    return std::isalnum(c) == 0 &&
           std::string_view("_.+-=,").find(static_cast<char>(c)) == std::string_view::npos;
  };
  std::ranges::replace_if(name, is_odd, '_');
  return name == whole ? name : fmt::format("{}-{}", name, digest(whole));
}

}  // namespace

std::string ScanPoint::label() const { return fmt::format("{}", fmt::join(settings, ", ")); }

std::string folder_of(const ScanPoint& point) {
  return fmt::format("{}/{}", points_name, point.name);
}

std::vector<std::string> Scan::warnings() const {
  Texts distinct;
  for (const ScanPoint& point : points) {
    for (const std::string& warning : point.plan.warnings) {
      const bool is_common = std::ranges::all_of(points, [&](const ScanPoint& other) {
        return std::ranges::count(other.plan.warnings, warning) > 0;
      });
      if (!is_common) distinct.push_back(fmt::format("at {}, {}", point.label(), warning));
      if (is_common && &point == &points.front()) distinct.push_back(warning);
    }
  }
  return distinct;
}

std::string text_of(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number()) return fmt::format("{}", value.get<double>());
  if (!value.is_array()) return value.dump();
  Texts items(value.size());
  std::ranges::transform(value, items.begin(), text_of);
  return fmt::format("[{}]", fmt::join(items, ","));
}

Scan scan_of(const std::filesystem::path& file, std::span<const std::string> options,
             Planner planner) {
  const std::vector<Asked> all = asked_by(options);
  Scan scan{.points = {{}}, .planner = std::move(planner)};
  for (const Asked& asked : all) {
    const ScanAxis& axis = scan.axes.emplace_back(axis_of(file, asked));
    for (const ScanPoint& point : std::exchange(scan.points, {})) {
      for (std::size_t n = 0; n < axis.values.size(); ++n) {
        ScanPoint& further = scan.points.emplace_back(point);
        further.values.push_back(axis.values[n]);
        further.settings.push_back(asked.settings[n]);
      }
    }
  }
  for (ScanPoint& point : scan.points) {
    point.plan = at_point(point.label(), [&] { return scan.planner(point.settings); });
    point.name = name_of(scan.axes, point.values);
  }
  return scan;
}

}  // namespace tercet::plasma::io
