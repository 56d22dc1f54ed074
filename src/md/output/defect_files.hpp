// DEFECTS, and the table of its counts.
#pragma once

#include "md/output/findings.hpp"
#include "md/output/frame_file.hpp"
#include "md/output/reference.hpp"

namespace tercet::md::output {

KeptPart defects_to_keep(const std::filesystem::path& path, const dlpoly::Job& job, uint64_t until);
KeptPart defect_counts_to_keep(const std::filesystem::path& path, const dlpoly::Job& job,
                               uint64_t until);

/// Against one reference. Every rank has one and makes every call, but only the first searches.
class DefectFiles {
 public:
  /// `job` must outlive this, and ask for defects.
  DefectFiles(const std::filesystem::path& frames, const std::filesystem::path& counts,
              const dlpoly::Job& job, const Reference& reference, const KeptParts& kept);

  void add(const Frame& frame);
  void close();

  [[nodiscard]] const DefectHistory& history() const { return history_; }
  /// For a checkpoint.
  [[nodiscard]] std::vector<double> flattened() const;
  void restore(std::span<const double> flat);

 private:
  void survey(const Frame& frame, std::span<const Vec3d> positions);
  void write_frame(TextFile& file, const Frame& frame, std::span<const Vec3d> positions,
                   const Defects& defects) const;

  const dlpoly::Job& job_;
  std::optional<DefectFinder> finder_;
  FrameFile frames_;
  KeptPart kept_counts_;
  TextFile counts_;
  DefectHistory history_;
};

}  // namespace tercet::md::output
