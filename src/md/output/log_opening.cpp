#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/io/encoding.hpp"
#include "core/io/text.hpp"
#include "md/output/description.hpp"
#include "md/output/log.hpp"
#include "md/output/names.hpp"

namespace tercet::md::output {
namespace {

std::string label_of(std::string key) {
  std::ranges::replace(key, '_', ' ');
  return key;
}

std::string one_line(const Json& value) {
  if (value.is_string()) return as_utf8(printable(value.get<std::string>()));
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_null()) return "none";
  if (value.is_number_float()) return fmt::format("{:.10g}", value.get<double>());
  if (value.is_number()) return value.dump();
  std::vector<std::string> parts;
  for (const auto& [key, item] : value.items()) {
    parts.push_back(value.is_object() ? label_of(key) + ' ' + one_line(item) : one_line(item));
  }
  return fmt::format("{}", fmt::join(parts, value.is_object() ? ", " : "  "));
}

/// A line for each value, and for each row of a list of lists. The dash keeps users' own text from
/// being the first word of a line.
std::string section(const std::string& name, const Json& entries) {
  std::string text = fmt::format("\n{}:\n", name);
  for (const auto& [key, value] : entries.items()) {
    const std::string label = entries.is_object() ? label_of(key) + ": " : "";
    if (value.is_array() && !value.empty() && value.front().is_structured()) {
      text += fmt::format("  - {}:\n", label_of(key));
      for (const Json& row : value) text += fmt::format("      - {}\n", one_line(row));
    } else {
      text += fmt::format("  - {}{}\n", label, one_line(value));
    }
  }
  return text;
}

}  // namespace

std::string log_notes(const Setup& setup) {
  std::string text;
  for (const auto& note : setup.notes) text += "# note: " + printable(note) + '\n';
  return text;
}

std::string log_opening(const dlpoly::Job& job, const Setup& setup) {
  std::string text = "# Tercet " TERCET_VERSION
                     ": molecular dynamics\n"
                     "# Tercet is not DL_POLY. It reads and writes that program's file formats.\n";
  text += section("units", units_of(job));
  const Json description = description_of(job);
  for (const auto& [name, entries] : description.items()) text += section(name, entries);
  text += section("engine", {{"device", setup.device.name()},
                             {"precision", name_of(job.settings.precision)},
                             {"pair_list_skin", setup.skin},
                             {"degrees_of_freedom", setup.degrees_of_freedom.total},
                             {"of_which_rotational", setup.degrees_of_freedom.rotational}});
  text += '\n';
  for (const auto& warning : job.warnings) text += "# warning: " + printable(warning) + '\n';
  return text + log_notes(setup) +
         "# Energies are evaluated only for this table, for STATIS, and at the end of "
         "equilibration\n# and of the run. All averages are over those samples.\n\n";
}

}  // namespace tercet::md::output
