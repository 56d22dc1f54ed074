#pragma once

#include <memory>

#include "cli/options.hpp"
#include "core/io/checkpoints.hpp"
#include "core/trace/session.hpp"
#include "core/tune/problem.hpp"

namespace tercet::cli {

/// What a run of any engine gets from its options: a trace, a profile, tuned values and
/// checkpoints.
class Instruments {
 public:
  /// `options` must outlive this.
  Instruments(const Options& options, const Device& device, std::string_view engine);

  /// The defaults, overlaid by the checkpoint's values or else a stored tuning, by --parameters,
  /// and last by `given`. The checkpoints have to be open first.
  tune::Choice choose(const tune::Problem& problem, const Json& given);

  [[nodiscard]] Checkpoints& checkpoints() { return checkpoints_; }
  /// Replaces them with those of the next of several runs, which share the time limit.
  Checkpoints& renew_checkpoints(bool resume) {
    return checkpoints_ = checkpoints_.for_next_run(resume);
  }

  /// For the summary, while this lives.
  [[nodiscard]] Appendix appendix();
  /// The same, with the mark by which a resumed run knows its own results.
  [[nodiscard]] Appendix marked_appendix();
  /// Prints the profile that the summary got, if there is one.
  void print_profile() const;
  /// Merges the ranks' traces. Every rank calls it before it throws for a stop that all share.
  void finish();

 private:
  const Options& options_;
  Device device_;
  bool profiles_;
  Checkpoints checkpoints_;
  std::unique_ptr<trace::Session> session_;
  Json tuning_, profile_;
};

/// The values that the command line asks for: those of --parameters, overlaid by `given`.
Json asked_values(const Options& options, const tune::Problem& problem, const Json& given);

}  // namespace tercet::cli
