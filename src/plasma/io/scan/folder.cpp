#include "plasma/io/scan/folder.hpp"

#include <fmt/ranges.h>

#include <set>

#include "core/io/checkpoints.hpp"
#include "core/io/json_file.hpp"
#include "core/io/whole_file.hpp"
#include "plasma/io/keys.hpp"
#include "plasma/io/results_folder.hpp"
#include "plasma/io/saved_run.hpp"
#include "plasma/io/scan/files.hpp"

namespace tercet::plasma::io {
namespace {

namespace fs = std::filesystem;

/// As a summary would give them back.
Json inputs_of(const Case& given) { return Json::parse(json_text(echo_of(given))); }

Json at(const Json& json, const char* path) {
  return json.is_object() ? json.value(Json::json_pointer(path), Json()) : Json();
}

}  // namespace

ScanFolder::ScanFolder(const Scan& scan, fs::path folder, bool resume, Tell tell)
    : scan_(scan), path_(std::move(folder)), tell_(std::move(tell)) {
  if (!resume) return;
  try {
    if (fs::exists(path_ / summary_name)) earlier_ = read_json(path_ / summary_name);
  } catch (const InputError& error) {
    refuse(fmt::format("{}: {}", summary_name, error.what()));
  }
  if (at(earlier_, "/scan/keys").is_object()) {
    take_up();
    return;
  }
  earlier_ = nullptr;
  tell_("note",
        fmt::format("there is no scan in {}, so it starts from the beginning", path_.string()));
}

void ScanFolder::take_up() {
  std::set<std::string> before;
  std::set<std::string> now;
  for (const auto& item : earlier_["scan"]["keys"].items()) before.insert(item.key());
  for (const ScanAxis& axis : scan_.axes) now.insert(axis.key);
  if (before != now) {
    refuse(fmt::format("it was over {} and is now over {}", fmt::join(before, " and "),
                       fmt::join(now, " and ")));
  }
  is_ours_ = true;
  bool has_common_point = false;
  for (const ScanPoint& point : scan_.points) {
    const Json summary = summary_of(point);
    if (summary.is_null()) continue;
    require_physics(summary, point.plan.given, point.label());
    has_common_point = true;
  }
  if (has_common_point) return;
  std::vector<std::string> first;
  for (const Json& setting : at(earlier_, "/scan/first_point")) first.push_back(text_of(setting));
  const std::string label = ScanPoint{.settings = first}.label();
  require_physics(earlier_, at_point(label, [&] { return scan_.planner(first); }).given, label);
}

void ScanFolder::refuse(std::string_view why) const {
  throw InputError(fmt::format("cannot resume the scan in {}: {}", path_.string(), why));
}

void ScanFolder::require_physics(const Json& summary, const Case& given,
                                 const std::string& label) const {
  const Json before = physics_in(at(summary, "/inputs"));
  const Json now = physics_in(inputs_of(given));
  if (const auto change = change_between(before, now))
    refuse(fmt::format("it is of different physics: at {}, {}", label, *change));
}

Json ScanFolder::summary_of(const ScanPoint& point) const {
  const fs::path file = path_ / folder_of(point) / summary_name;
  if (!is_ours_ || !fs::exists(file)) return {};
  try {
    const Json summary = read_json(file);
    if (!at(summary, "/inputs").is_object()) throw InputError("it has no inputs");
    return summary;
  } catch (const InputError& error) {
    refuse(fmt::format("{}: {}; remove that file to run the point again", file.string(),
                       error.what()));
  }
}

PointResults ScanFolder::results_of(const ScanPoint& point) const {
  const Json summary = summary_of(point);
  const bool is_current =
      !summary.is_null() && !change_between(summary["inputs"], inputs_of(point.plan.given));
  return results_in(is_current ? summary : Json(), point.plan);
}

bool ScanFolder::can_continue(const ScanPoint& point) const {
  const Json reached = at(summary_of(point), "/budget/time");
  return is_ours_ && fs::exists(path_ / folder_of(point) / Checkpoints::file_name) &&
         !(reached.is_number() && reached > point.plan.given.time.end);
}

void ScanFolder::save(const ScanOutcome& outcome, const Appendix& appendix) {
  if (!folder_) {
    folder_.emplace(path_);
    for (const char* name : {scan_name, summary_name}) {
      if (is_ours_) folder_->resume(name);
    }
  }
  try {
    write_dataset(folder_->draft(scan_name), scan_, outcome);
    write_text(folder_->draft(summary_name), summary_text(scan_, outcome, appendix));
  } catch (const std::exception& error) {
    throw std::runtime_error(
        fmt::format("cannot write the results in {}: {}", path_.string(), error.what()));
  }
  if (!std::exchange(is_ours_, true)) {
    for (const char* name : {points_name, dataset_name, Checkpoints::file_name})
      folder_->supersede(name);
  }
  folder_->publish(tell_);
}

}  // namespace tercet::plasma::io
