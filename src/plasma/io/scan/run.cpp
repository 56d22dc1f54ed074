#include "plasma/io/scan/run.hpp"

#include <fmt/format.h>

#include "core/stop_signals.hpp"
#include "plasma/io/origin.hpp"
#include "plasma/io/scan/folder.hpp"

namespace tercet::plasma::io {
namespace {

namespace fs = std::filesystem;

enum class Work : std::uint8_t { none, start, resume };

std::string state_named(const Json& origin) {
  if (!origin.is_object()) return "the seed";
  return fmt::format("t = {} of {}", text_of(origin.value("time", Json())),
                     text_of(origin.value("file", Json())));
}

/// The first rank reads and writes the files, and tells the others what is left to do.
class Scanner {
 public:
  Scanner(const Scan& scan, const ScanRequest& request, const Tell& tell)
      : scan_(scan),
        request_(request),
        tell_(tell),
        ranks_(scan.points.front().plan.device.ranks),
        outcome_{.keeps_checkpoints = request.keep_checkpoints} {
    std::string start_from;
    if (ranks_.first()) {
      survey();
      start_from = origin_needed();
    }
    ranks_.broadcast(work_);
    ranks_.broadcast(start_from);
    ranks_.broadcast(outcome_.keeps_checkpoints);
    if (!start_from.empty()) open_origin(start_from);
  }

  ScanOutcome run() && {
    const StopSignals signals;
    save();
    ranks_.wait_for_all();
    for (std::size_t n = 0; n < work_.size() && outcome_.status == Status::running; ++n) {
      if (work_[n] != Work::none) run_point(n);
    }
    if (outcome_.status == Status::running) conclude();
    save();
    // Others may have an error to report, and would end the first while it writes.
    if (outcome_.status != Status::failed) ranks_.wait_for_all();
    return std::move(outcome_);
  }

 private:
  void survey() {
    folder_.emplace(scan_, request_.folder, request_.resume, tell_);
    for (const ScanPoint& point : scan_.points) {
      const bool is_finished = outcome_.points.emplace_back(folder_->results_of(point)).is_finished;
      const Work left = folder_->can_continue(point) ? Work::resume : Work::start;
      work_.push_back(is_finished ? Work::none : left);
    }
    const Json& earlier = folder_->earlier();
    if (earlier.is_null()) return;
    outcome_.started_from = earlier.value("started_from", Json());
    if (earlier["scan"].value("keep_checkpoints", Json()) == true)
      outcome_.keeps_checkpoints = true;
    tell_("note", fmt::format("resuming the scan, with {} of {} points finished",
                              std::ranges::count(work_, Work::none), work_.size()));
  }

  /// Empty if no point is to start from one.
  [[nodiscard]] std::string origin_needed() const {
    const Json& recorded = outcome_.started_from;
    if (request_.start_from && !folder_->earlier().is_null() && !recorded.is_object())
      folder_->refuse("its points start from the seed, and now --start-from is given");
    if (std::ranges::count(work_, Work::start) == 0) return "";
    if (request_.start_from) return request_.start_from->string();
    return recorded.is_object() ? text_of(recorded.value("file", Json())) : "";
  }

  void open_origin(const fs::path& place) {
    origin_.emplace(place, ranks_);
    for (const ScanPoint& point : scan_.points)
      at_point(point.label(), [&] { return origin_->for_case(point.plan.given); });
    const Json found = origin_->identity();
    const Json recorded = std::exchange(outcome_.started_from, found);
    if (!recorded.is_object()) return;
    for (const char* key : {"time", "steps", "physics_digest"}) {
      if (recorded.value(key, Json()) == found[key]) continue;
      folder_->refuse(fmt::format("its points start from {}, and {} is another state",
                                  state_named(recorded), state_named(found)));
    }
  }

  void run_point(std::size_t n) {
    const ScanPoint& point = scan_.points[n];
    const std::string place = fmt::format("point {} of {}", n + 1, work_.size());
    if (ranks_.any(StopSignals::received())) {
      outcome_.status = Status::interrupted;
      outcome_.message =
          fmt::format("stopped by a signal before {}; add --resume to continue", place);
      return;
    }
    tell_("scan", fmt::format("{}: {}", place, point.label()));
    const fs::path folder = request_.folder / folder_of(point);
    const Outcome own = request_.run_point(point.plan, folder, work_[n] == Work::resume,
                                           {.origin = origin_ ? &*origin_ : nullptr,
                                            .keeps_checkpoint = outcome_.keeps_checkpoints,
                                            .watches_signals = false});
    if (own.status == Status::blow_up) tell_("warning", own.message);
    if (own.status == Status::interrupted || own.status == Status::failed) {
      outcome_.status = own.status;
      outcome_.message = fmt::format("{}, {}: {}", place, point.label(), own.message);
    }
    if (folder_) outcome_.points[n] = folder_->results_of(point);
    save();
  }

  void conclude() {
    auto blown_up = std::ranges::count_if(outcome_.points, [](const PointResults& point) {
      return point.rows.front().status == "blow_up";
    });
    ranks_.broadcast(blown_up);
    outcome_.status = blown_up > 0 ? Status::blow_up : Status::completed;
    if (blown_up > 0)
      outcome_.message = fmt::format("{} of the {} points blew up", blown_up, work_.size());
  }

  void save() {
    if (folder_) folder_->save(outcome_, request_.appendix);
  }

  const Scan& scan_;
  const ScanRequest& request_;
  const Tell& tell_;
  const comm::Group& ranks_;
  std::optional<ScanFolder> folder_;
  std::optional<Origin> origin_;
  std::vector<Work> work_;  ///< by point
  ScanOutcome outcome_;
};

}  // namespace

ScanOutcome run(const Scan& scan, const ScanRequest& request, const Tell& tell) {
  return Scanner(scan, request, tell).run();
}

}  // namespace tercet::plasma::io
