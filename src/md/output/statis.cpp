#include "md/output/statis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <utility>

#include "core/io/text.hpp"
#include "md/dlpoly/fortran_format.hpp"
#include "md/output/names.hpp"
#include "md/output/yaml.hpp"

namespace tercet::md::output {
namespace {

using namespace dlpoly;

constexpr std::size_t values_per_line = 5;
constexpr std::string_view yaml_item = "  - [ ";

std::string unit_line(const Job& job) {
  return fmt::format("energy unitS: {}", statis_name_of(job.energy_unit));
}

std::string plain_header(const Job& job) {
  std::string text = "title: '";
  append_a(text, printable(job.config_title), 72);
  return text + "'\n" + unit_line(job) + '\n';
}

std::string yaml_header(const Job& job) {
  std::string text = fmt::format("{}title: {}\n{}\nlabels:\n{}step, time", yaml_start,
                                 yaml_string(job.config_title), unit_line(job), yaml_item);
  for (const std::string& label : Columns(job).labels()) text += ", " + yaml_string(label);
  return text + " ]\ntimesteps:\n";
}

std::string plain_record(const Record& record) {
  std::string text;
  append_i(text, static_cast<int64_t>(record.step), 10);
  append_e(text, record.time, 14, 6);
  append_i(text, std::ssize(record.values), 10);
  for (std::size_t i = 0; i < record.values.size(); ++i) {
    if (i % values_per_line == 0) text += '\n';
    append_e(text, record.values[i], 14, 6);
  }
  return text + '\n';
}

std::string yaml_record(const Record& record) {
  return fmt::format("{}{},{},{} ]\n", yaml_item, record.step, yaml_numbers({&record.time, 1}),
                     yaml_numbers(record.values));
}

/// Reads an earlier STATIS. A last line that a killed run left without its newline does not count.
class Scanner {
 public:
  explicit Scanner(const std::filesystem::path& path) : file_(path, std::ios::binary) {}

  [[nodiscard]] uint64_t bytes() const { return bytes_; }

  bool plain_header(const std::string& units) { return next() && next() && is(units); }

  bool yaml_header(const std::string& units) {
    return next() && line_.starts_with("%YAML") && skip(3) && is(units) && skip(3) &&
           is("timesteps:");
  }

  /// These return the step of the next record, if it is whole and has `count` values.
  std::optional<uint64_t> plain_record(std::size_t count) {
    uint64_t step = 0;
    double time = 0;
    std::size_t found = 0;
    if (!next() || !(std::istringstream(line_) >> step >> time >> found)) return std::nullopt;
    if (found != count || !skip((count - 1) / values_per_line + 1)) return std::nullopt;
    return step;
  }

  std::optional<uint64_t> yaml_record(std::size_t count) {
    uint64_t step = 0;
    if (!next() || !line_.starts_with(yaml_item)) return std::nullopt;
    if (std::cmp_not_equal(std::ranges::count(line_, ','), count + 1)) return std::nullopt;
    if (!(std::istringstream(line_.substr(yaml_item.size())) >> step)) return std::nullopt;
    return step;
  }

 private:
  bool next() {
    if (!std::getline(file_, line_) || file_.eof()) return false;
    bytes_ += line_.size() + 1;
    return true;
  }

  bool skip(std::size_t lines) {
    while (lines > 0 && next()) --lines;
    return lines == 0;
  }

  [[nodiscard]] bool is(std::string_view text) const { return printable(line_) == text; }

  std::ifstream file_;
  std::string line_;
  uint64_t bytes_ = 0;
};

}  // namespace

KeptPart statis_to_keep(const std::filesystem::path& path, const Job& job,
                        std::optional<uint64_t> until) {
  const bool yaml = job.schedule.statis_yaml;
  const std::size_t count = Columns(job).labels().size();
  Scanner scanner(path);
  KeptPart kept;
  if (!(yaml ? scanner.yaml_header(unit_line(job)) : scanner.plain_header(unit_line(job)))) {
    return kept;
  }
  while (const auto step = yaml ? scanner.yaml_record(count) : scanner.plain_record(count)) {
    if (*step > until.value_or(job.settings.start.step)) break;
    kept = {scanner.bytes(), step};
  }
  return kept;
}

Statis::Statis(const std::filesystem::path& path, const Job& job, const KeptPart& kept)
    : file_(path, kept.bytes), kept_(kept), yaml_(job.schedule.statis_yaml) {
  if (kept.bytes == 0) file_.write(yaml_ ? yaml_header(job) : plain_header(job));
}

void Statis::write(const Record& record) {
  if (!kept_.holds(record.step)) file_.write(yaml_ ? yaml_record(record) : plain_record(record));
}

}  // namespace tercet::md::output
