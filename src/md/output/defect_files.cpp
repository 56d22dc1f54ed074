#include "md/output/defect_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>
#include <utility>

#include "md/dlpoly/config_writer.hpp"
#include "md/dlpoly/fortran_format.hpp"

namespace tercet::md::output {
namespace {

using namespace dlpoly;

constexpr std::size_t longest_piece = 1U << 20U;  // of a frame's text

double radius_of(const Job& job) {
  return job.schedule.defects.value_or(SurveySchedule{}).distance;
}

FrameLayout layout_of(const Job& job) {
  FrameLayout layout{.count_word = "defects"};
  append_f(layout.lead, radius_of(job), 7, 3);
  return layout;
}

std::string counts_heading() {
  return fmt::format("#{:>11} {:>16} {:>16}\n", "step", "time", fmt::join(defect_labels, " "));
}

void append_defect(std::string& text, std::string_view prefix, std::string_view name,
                   uint32_t index, Vec3d position) {
  text += prefix;
  append_a(text, name, 8);
  append_i(text, index, 10);
  end_record(text);
  append_vector(text, position);
}

}  // namespace

KeptPart defects_to_keep(const std::filesystem::path& path, const Job& job, uint64_t until) {
  return frames_to_keep(path, layout_of(job), until);
}

KeptPart defect_counts_to_keep(const std::filesystem::path& path, const Job& /*job*/,
                               uint64_t until) {
  std::ifstream file(path, std::ios::binary);
  std::string line;
  KeptPart kept;
  if (!std::getline(file, line) || line + '\n' != counts_heading()) return kept;
  for (uint64_t step = 0; std::getline(file, line) && !file.eof();) {
    if (!(std::istringstream(line) >> step) || step > until) break;
    kept = {static_cast<uint64_t>(file.tellg()), step};
  }
  return kept;
}

DefectFiles::DefectFiles(const std::filesystem::path& frames, const std::filesystem::path& counts,
                         const Job& job, const Reference& reference, const KeptParts& kept)
    : job_(job),
      frames_(frames, job, layout_of(job), kept.of(frames)),
      kept_counts_(kept.of(counts)),
      counts_(counts, kept_counts_.bytes),
      history_{reference.name, {}} {
  if (kept_counts_.bytes == 0) counts_.write(counts_heading());
  if (!job.ranks.first()) return;
  const Configuration& start = job.system.configuration;
  finder_.emplace(reference.lattice, job.system.field, make_cell(start.cell, start.boundary),
                  radius_of(job), job.settings.interactions.cutoff);
}

void DefectFiles::add(const Frame& frame) {
  if (job_.ranks.alone()) {
    survey(frame, frame.positions);
  } else if (const std::vector<Vec3d> all = gathered(frame.positions, job_.ranks); finder_) {
    survey(frame, all);
  }
}

void DefectFiles::survey(const Frame& frame, std::span<const Vec3d> positions) {
  const Defects defects = finder_->find(positions, frame.cell);
  const DefectCounts& n = defects.counts;
  const DefectRecord record{frame.step,
                            frame.time,
                            {n.frenkel_pairs(), n.surplus_atoms, n.empty_cells, n.antisites,
                             n.interstitials, n.vacancies}};
  history_.records.push_back(record);
  frames_.append(frame.step, [&](TextFile& file) { write_frame(file, frame, positions, defects); });
  if (kept_counts_.holds(frame.step)) return;
  counts_.write(fmt::format("{:12} {:16.8f} {:16}\n", record.step, record.time,
                            fmt::join(record.counts, " ")));
}

void DefectFiles::write_frame(TextFile& file, const Frame& frame, std::span<const Vec3d> positions,
                              const Defects& defects) const {
  const DefectCounts& n = defects.counts;
  std::string text = frame_heading(job_, frame, radius_of(job_), 5, 7);
  text += fmt::format("defects {:10} interstitials {:10} vacancies {:10}",
                      n.interstitials + n.vacancies, n.interstitials, n.vacancies);
  end_record(text);
  append_cell(text, frame.cell);
  const auto make_room = [&] {
    if (text.size() > longest_piece) file.write(std::exchange(text, {}));
  };
  const Lattice& lattice = finder_->lattice();
  for (const uint32_t atom : defects.interstitials) {
    append_defect(text, "i_", lattice.names[finder_->type_of(atom)], atom + 1, positions[atom]);
    make_room();
  }
  for (const uint32_t site : defects.vacancies) {
    const auto [name, index] = lattice.labels[site];
    append_defect(text, "v_", lattice.names[name], index, lattice.fractions[site] * frame.cell);
    make_room();
  }
  file.write(text);
}

void DefectFiles::close() {
  frames_.close();
  counts_.close();
}

std::vector<double> DefectFiles::flattened() const {
  std::vector<double> flat;
  for (const DefectRecord& record : history_.records) {
    flat.insert(flat.end(), {static_cast<double>(record.step), record.time});
    flat.insert(flat.end(), record.counts.begin(), record.counts.end());
  }
  return flat;
}

void DefectFiles::restore(std::span<const double> flat) {
  constexpr std::size_t size = 2 + defect_labels.size();
  for (; flat.size() >= size; flat = flat.subspan(size)) {
    DefectRecord record{static_cast<uint64_t>(flat[0]), flat[1]};
    for (std::size_t k = 2; k < size; ++k) record.counts[k - 2] = static_cast<uint64_t>(flat[k]);
    history_.records.push_back(record);
  }
}

}  // namespace tercet::md::output
