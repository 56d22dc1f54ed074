// The analyses of frames: defects, displacements and the velocity autocorrelation.
#pragma once

#include "md/output/defect_files.hpp"
#include "md/output/displacement_files.hpp"
#include "md/output/vafdat.hpp"

namespace tercet::md::output {

/// Those that a job asks for. Every rank has one, and makes every call.
class Analyses {
 public:
  /// Opens the files. `job`, `timetable` and `paths` must outlive this.
  Analyses(const dlpoly::Job& job, const Timetable& timetable, const Paths& paths,
           Baselines baselines, const KeptParts& kept);

  /// Uses the frame wherever the timetable asks for it.
  void add(const Frame& frame, int threads);
  Findings finish();

  void save(CheckpointWriter& writer) const;
  /// Before anything is added. An analysis that the checkpoint lacks starts afresh.
  void restore(const CheckpointReader& reader);
  [[nodiscard]] bool has_vaf() const { return vaf_ && vaf_->result().origins > 0; }

 private:
  const Timetable& timetable_;
  std::vector<DefectFiles> defects_;
  std::optional<Rsddat> displacements_;
  std::optional<Msdtmp> msd_;
  std::optional<Vafdat> vaf_;
};

/// A file that grows as the run goes, and that a later run may append to.
struct GrowingFile {
  std::filesystem::path path;
  Series series;  ///< of its records; empty if this run writes none
  std::function<KeptPart(uint64_t until)> part_to_keep;
};

/// Those of all analyses, asked for or not, for a run that starts or resumes `now`.
std::vector<GrowingFile> analysis_files(const Paths& paths, const dlpoly::Job& job,
                                        const Timetable& timetable, Moment now);

}  // namespace tercet::md::output
