#include "plasma/io/results_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/io/whole_file.hpp"
#include "core/trace/scope.hpp"
#include "plasma/io/dataset.hpp"
#include "plasma/io/summary.hpp"

namespace tercet::plasma::io {

ResultsFolder::ResultsFolder(const Plan& plan, const std::filesystem::path& folder,
                             const Checkpoints* checkpoints, Tell tell)
    : plan_(plan),
      checkpoints_(checkpoints),
      tell_(std::move(tell)),
      path_(folder),
      folder_(folder),
      is_ours_(checkpoints != nullptr && checkpoints->holds_file() &&
               checkpoints->continues_results()) {
  if (!is_ours_) return;
  for (const char* name : {dataset_name, summary_name}) folder_.resume(name);
}

std::optional<std::string> ResultsFolder::try_to_save(Outcome& outcome) {
  try {
    save(outcome);
    return std::nullopt;
  } catch (const std::exception& error) {
    return fmt::format("cannot write the results in {}: {}", path_.string(), error.what());
  }
}

void ResultsFolder::save_if_due(Outcome& outcome) {
  if (clock_.seconds() >= next_save_) save_or_warn(outcome);
}

void ResultsFolder::take_over(Outcome& outcome) {
  if (!is_ours_) save_or_warn(outcome);
}

void ResultsFolder::count_time(Outcome& outcome) {
  const double now = clock_.seconds();
  outcome.total_seconds += now - std::exchange(counted_, now);
}

void ResultsFolder::save_or_warn(Outcome& outcome) {
  const double start = clock_.seconds();
  if (const auto failure = try_to_save(outcome)) tell_("warning", *failure);
  const double end = clock_.seconds();
  next_save_ =
      end + std::max(least_seconds_between_saves, (end - start) / greatest_share_for_saves);
}

void ResultsFolder::save(Outcome& outcome) {
  const trace::Scope scope("write files");
  const Stopwatch writing;
  write_dataset(folder_.draft(dataset_name), plan_, outcome);
  outcome.write_seconds += writing.seconds();
  count_time(outcome);
  write_text(folder_.draft(summary_name), summary_text(plan_, outcome));
  if (checkpoints_ == nullptr || !checkpoints_->holds_file())
    folder_.supersede(Checkpoints::file_name);
  if (exists(path_ / scan_name)) {
    for (const char* name : {scan_name, points_name}) folder_.supersede(name);
  }
  folder_.publish(tell_);
  is_ours_ = true;
}

}  // namespace tercet::plasma::io
