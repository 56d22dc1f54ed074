#include "md/output/displacement_files.hpp"

#include <fmt/format.h>

#include "md/block.hpp"
#include "md/cell.hpp"
#include "md/dlpoly/config_writer.hpp"
#include "md/dlpoly/fortran_format.hpp"
#include "md/output/atom_lines.hpp"
#include "md/units.hpp"

namespace tercet::md::output {
namespace {

using namespace dlpoly;

double threshold_of(const Job& job) {
  return job.schedule.displacements.value_or(SurveySchedule{}).distance;
}

FrameLayout rsddat_layout(const Job& job) {
  FrameLayout layout{.count_word = "displacements"};
  append_f(layout.lead, threshold_of(job), 11, 3);
  return layout;
}

FrameLayout msdtmp_layout(const Job& job) {
  const uint64_t atoms = atom_count(job.system.field);
  return {.width = 52, .lead = fmt::format("{:10}", atoms), .atoms = atoms};
}

void append_label(std::string& text, const Job& job, uint32_t atom, const Site& site) {
  append_a(text, job.system.field.types[site.type], 8);
  append_i(text, atom + 1, 10);
}

}  // namespace

KeptPart rsddat_to_keep(const std::filesystem::path& path, const Job& job, uint64_t until) {
  return frames_to_keep(path, rsddat_layout(job), until);
}

KeptPart msdtmp_to_keep(const std::filesystem::path& path, const Job& job, uint64_t until) {
  return frames_to_keep(path, msdtmp_layout(job), until);
}

Rsddat::Rsddat(const std::filesystem::path& path, const Job& job, std::vector<Vec3d> origins,
               const KeptPart& kept)
    : job_(job),
      kinds_(kinds_of(job.system.field, block_of(job.system.field, job.ranks))),
      origins_(std::move(origins)),
      file_(path, job, rsddat_layout(job), kept) {}

void Rsddat::write(const Frame& frame, int threads) {
  const Cell cell = make_cell(frame.cell, job_.system.configuration.boundary);
  const double threshold = threshold_of(job_);
  std::vector<double> distances(origins_.size());  // 0 for those that are not listed
  uint64_t listed = 0;
  for (std::size_t own = 0; own < origins_.size(); ++own) {
    const double distance = norm(cell.wrapped(frame.positions[own] - origins_[own] * cell.edges));
    if (kinds_[own].shell || distance <= threshold) continue;
    distances[own] = distance;
    ++listed;
  }
  std::string head = frame_heading(job_, frame, threshold, 3, 11);
  head += fmt::format("displacements {:10}", job_.ranks.reduced(listed));
  end_record(head);
  append_cell(head, frame.cell);
  file_.append(frame.step, [&](TextFile& file) {
    file.write(head);
    write_atom_lines(file, job_, threads, [&](std::string& text, uint32_t atom, const Site& site) {
      const uint32_t own = atom - frame.first_atom;
      if (distances[own] == 0) return;
      append_label(text, job_, atom, site);
      append_f(text, distances[own], 11, 3);
      end_record(text);
      append_vector(text, frame.positions[own]);
    });
  });
}

Msdtmp::Msdtmp(const std::filesystem::path& path, const Job& job, const KeptPart& kept)
    : job_(job), file_(path, job, msdtmp_layout(job), kept) {}

void Msdtmp::write(const Frame& frame, int threads) {
  std::string head =
      fmt::format("{}{:10}{:10}", frame_word, frame.step, atom_count(job_.system.field));
  append_f(head, frame.timestep, 40 - static_cast<int>(head.size()), 6);
  append_f(head, frame.time, 12, 6);
  file_.append(frame.step, [&](TextFile& file) {
    file.write(head + '\n');
    write_atom_lines(file, job_, threads, [&](std::string& text, uint32_t atom, const Site& site) {
      const uint32_t own = atom - frame.first_atom;
      const Vec3d v = frame.velocities[own];
      append_label(text, job_, atom, site);
      append_e(text, frame.displacements[own], 13, 4);
      append_e(text, site.frozen ? 0 : site.mass * dot(v, v) / (3 * boltzmann), 13, 4);
      text += "        \n";
    });
  });
}

}  // namespace tercet::md::output
