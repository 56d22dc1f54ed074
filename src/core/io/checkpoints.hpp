// When a run saves itself, and what it may resume from. The engines say what is saved.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "core/device/device.hpp"
#include "core/io/checkpoint_file.hpp"
#include "core/stopwatch.hpp"
#include "core/tell.hpp"

namespace tercet {

struct CheckpointRequest {
  bool resume = false;
  /// In seconds. With none, only a signal or the time limit has one written, and the end does not.
  std::optional<double> interval = 900;
  /// In seconds from now.
  std::optional<double> time_limit;
};

/// Every rank makes one, and makes every call that is not const, but for `due_here`.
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

  /// Names the results' folder. On resuming it checks the checkpoint there; if there is none, it
  /// says so, and the run starts from the beginning.
  void open(const std::filesystem::path& folder);
  /// `physics` is all that a resumed run must have in common with the earlier one. It is refused
  /// with the first key that differs.
  void identify(const Json& physics);

  /// What to resume from, or null.
  [[nodiscard]] const CheckpointReader* earlier() const { return earlier_.get(); }
  /// The earlier run's tuned values, if it was on the same kind of device. Otherwise null.
  [[nodiscard]] Json earlier_tuning() const;
  void keep_tuning(const Json& values) { tuning_ = values; }

  /// The same on every rank. Signals count while a StopSignals lives. Ask every second or so.
  Due due();
  /// This rank's own answer, for ranks that do not move in step. They act on the greatest.
  Due due_here();
  /// Whether a run that reaches its end writes one, from which it can be made longer.
  [[nodiscard]] bool wanted_at_end() const { return request_.interval.has_value(); }
  /// Whether the folder's checkpoint is this run's. Another's belongs in the backup with its
  /// results; `write` moves one that is still there to a backup of its own.
  [[nodiscard]] bool owns_file() const { return owns_file_; }

  /// Replaces the last one with what `save` writes. It closes `earlier`.
  void write(const std::function<void(CheckpointWriter&)>& save);

 private:
  [[nodiscard]] bool near_limit() const;

  std::string engine_;
  CheckpointRequest request_;
  Device device_;
  Tell tell_;
  std::filesystem::path file_;
  Json physics_, tuning_;
  std::unique_ptr<CheckpointReader> earlier_;
  bool owns_file_ = false;
  Stopwatch clock_;
  double written_at_ = 0, longest_write_ = 0, longest_gap_ = 0;
  std::optional<double> asked_at_;
};

}  // namespace tercet
