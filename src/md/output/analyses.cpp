#include "md/output/analyses.hpp"

namespace tercet::md::output {
namespace {

constexpr std::array count_arrays{"defect_counts", "second_defect_counts"};

}  // namespace

Analyses::Analyses(const dlpoly::Job& job, const Timetable& timetable, const Paths& paths,
                   Baselines baselines, const KeptParts& kept)
    : timetable_(timetable) {
  for (std::size_t k = 0; k < baselines.references.size(); ++k) {
    defects_.emplace_back(paths.defects.at(k), paths.defect_counts.at(k), job,
                          baselines.references[k], kept);
  }
  if (!timetable.displacements.empty()) {
    displacements_.emplace(paths.displacements, job, std::move(baselines.origins),
                           kept.of(paths.displacements));
  }
  if (!timetable.msd.empty()) msd_.emplace(paths.msd, job, kept.of(paths.msd));
  if (!timetable.vaf.empty()) vaf_.emplace(job, timetable, paths, kept);
}

void Analyses::add(const Frame& frame, int threads) {
  if (timetable_.defects.has(frame.step)) {
    for (DefectFiles& files : defects_) files.add(frame);
  }
  if (timetable_.displacements.has(frame.step)) displacements_->write(frame, threads);
  if (timetable_.msd.has(frame.step)) msd_->write(frame, threads);
  if (timetable_.correlates(frame.step)) vaf_->add(frame);
}

Findings Analyses::finish() {
  Findings findings;
  for (DefectFiles& files : defects_) {
    files.close();
    findings.defects.push_back(files.history());
  }
  if (displacements_) displacements_->close();
  if (msd_) msd_->close();
  if (vaf_) {
    vaf_->close();
    findings.vaf = vaf_->result();
  }
  return findings;
}

void Analyses::save(CheckpointWriter& writer) const {
  for (std::size_t k = 0; k < defects_.size(); ++k)
    writer.array(count_arrays.at(k), defects_[k].flattened());
  if (vaf_) vaf_->save(writer);
}

void Analyses::restore(const CheckpointReader& reader) {
  for (std::size_t k = 0; k < defects_.size(); ++k) {
    const char* name = count_arrays.at(k);
    if (reader.has(name)) defects_[k].restore(reader.array<double>(name));
  }
  if (vaf_) vaf_->restore(reader);
}

std::vector<GrowingFile> analysis_files(const Paths& paths, const dlpoly::Job& job,
                                        const Timetable& timetable, Moment now) {
  std::vector<GrowingFile> files;
  const auto add = [&](const std::filesystem::path& path, const Series& series, auto keep) {
    files.push_back({path, series, [=, &job](uint64_t until) { return keep(path, job, until); }});
  };
  for (std::size_t k = 0; k < paths.defects.size(); ++k) {
    const Series series = k == 0 || job.schedule.second_reference ? timetable.defects : Series{};
    add(paths.defects.at(k), series, defects_to_keep);
    add(paths.defect_counts.at(k), series, defect_counts_to_keep);
  }
  add(paths.displacements, timetable.displacements, rsddat_to_keep);
  add(paths.msd, timetable.msd, msdtmp_to_keep);
  if (averages_vaf(job)) return files;
  for (const std::filesystem::path& path : paths.vaf) {
    files.push_back({path, timetable.vaf_ends(), std::bind_front(profiles_to_keep, path, now)});
  }
  return files;
}

}  // namespace tercet::md::output
