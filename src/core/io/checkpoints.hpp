// When a run saves itself, and what it may resume from. The engines say what is saved.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/device/device.hpp"
#include "core/io/checkpoint_file.hpp"
#include "core/io/output_folder.hpp"
#include "core/stopwatch.hpp"
#include "core/tell.hpp"

namespace tercet {

struct CheckpointRequest {
  bool resume = false;
  /// In seconds. With none, only a signal or the time limit has the first one written.
  std::optional<double> interval = 900;
  /// In seconds from now.
  std::optional<double> time_limit;
};

/// The first key that differs between two records, with both values.
std::optional<std::string> change_between(const Json& before, const Json& now);

/// Every rank makes one, and makes every call that is not const, but for `due_here` and
/// `allow_for`.
class Checkpoints {
 public:
  static constexpr const char* file_name = "checkpoint.h5";

  enum class Due : std::uint8_t {
    nothing,
    write,    ///< and go on: the interval has passed, or SIGUSR1 has come
    timeout,  ///< write and stop, before the time limit
    signal,   ///< write and stop, for SIGINT or SIGTERM
  };

  Checkpoints(std::string engine, const CheckpointRequest& request, Device device, Tell tell);
  /// For another run in the same sitting. The time limit, and what is known of how long it takes
  /// to stop, carry on.
  [[nodiscard]] Checkpoints for_next_run(bool resume) const;

  /// Names the results' folder. On resuming it checks the checkpoint there; if there is none, it
  /// says so, and the run starts from the beginning. Ranks that name different folders are refused.
  void open(const std::filesystem::path& folder);
  /// `physics` is all that a resumed run must have in common with the earlier one. It is refused
  /// with the first key that differs, and so are ranks that disagree. `addenda` is physics that
  /// a checkpoint may lack: it is compared only with one that has it.
  void identify(const Json& physics, const Json& addenda = {});
  /// For the summary, once the run is identified.
  void mark(Json& summary) const;
  /// Whether the run resumes, and the folder's summary.json has the mark of the same physics.
  [[nodiscard]] bool continues_results() const;

  /// What to resume from, or null.
  [[nodiscard]] const CheckpointReader* earlier() const { return earlier_.get(); }
  /// The earlier run's tuned values, if it was on the same kind of device. Otherwise null.
  [[nodiscard]] Json earlier_tuning() const;
  void keep_tuning(const Json& values) { tuning_ = values; }

  /// The same on every rank. Signals count while a StopSignals lives. Ask every second or so.
  Due due();
  /// This rank's own answer, for ranks that do not move in step. They act on the greatest.
  Due due_here();
  /// The run may need so long, once one is due, before it can write it. The longest counts.
  void allow_for(double seconds) { longest_wait_ = std::max(longest_wait_, seconds); }
  /// Whether a run that reaches its end writes one, from which it can be made longer. One that it
  /// has must not be left behind its results.
  [[nodiscard]] bool wanted_at_end() const { return request_.interval.has_value() || owns_file_; }
  /// Whether this run has written one or resumed from one. The same on every rank.
  [[nodiscard]] bool owns_file() const { return owns_file_; }
  /// On the first rank, whether the folder's checkpoint is still that one. Another's belongs in the
  /// backup with its results; `write` moves one that is still there to a backup of its own.
  [[nodiscard]] bool holds_file() const { return stamp_ && stamp_ == stamp_of(file_); }
  /// Treats the one that was resumed from as another's, since the next will lack some of its work.
  void keep_earlier() { stamp_.reset(); }

  /// Replaces the last one with what `save` writes. It closes `earlier`.
  void write(const std::function<void(CheckpointWriter&)>& save);

 private:
  [[nodiscard]] bool near_limit() const;

  std::string engine_;
  CheckpointRequest request_;
  Device device_;
  Tell tell_;
  std::filesystem::path file_;
  Json physics_, addenda_, tuning_;
  std::unique_ptr<CheckpointReader> earlier_;
  bool owns_file_ = false;
  std::optional<FileStamp> stamp_;
  Stopwatch clock_;
  double written_at_ = 0, longest_write_ = 0, longest_gap_ = 0, longest_wait_ = 0;
  std::optional<double> asked_at_;
};

/// `checkpoints->due()`, or for a run that has none, whether any rank has had a signal.
Checkpoints::Due due_for(Checkpoints* checkpoints, const comm::Group& ranks);

}  // namespace tercet
