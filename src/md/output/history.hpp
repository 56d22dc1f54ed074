#pragma once

#include "md/dlpoly/job.hpp"
#include "md/output/kept_part.hpp"
#include "md/output/text_file.hpp"
#include "md/results.hpp"

namespace tercet::md::output {

/// The whole frames of `path` up to a step, by default the job's first. Nothing, if it has another
/// layout.
KeptPart history_to_keep(const std::filesystem::path& path, const dlpoly::Job& job,
                         std::optional<uint64_t> until = {});

class History {
 public:
  /// `job` must outlive this, and have a trajectory.
  History(const std::filesystem::path& path, const dlpoly::Job& job, const KeptPart& kept = {});

  /// Passes over a step that the file had already. A failure leaves the earlier frames whole.
  void write(const Frame& frame, int threads = 1);
  void close() { file_.close(); }

 private:
  void write_lines(const Frame& frame, int threads);

  const dlpoly::Job& job_;
  TextFile file_;
  KeptPart kept_;
  uint64_t frames_ = 0;
};

}  // namespace tercet::md::output
