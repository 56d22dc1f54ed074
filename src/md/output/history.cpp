#include "md/output/history.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "core/io/text.hpp"
#include "md/dlpoly/config_writer.hpp"
#include "md/dlpoly/fortran_format.hpp"
#include "md/output/atom_lines.hpp"
#include "md/output/frame_file.hpp"

namespace tercet::md::output {
namespace {

using namespace dlpoly;

/// Every line has the same length, so readers find a frame by arithmetic.
struct Layout {
  explicit Layout(const Job& job)
      : key(job.schedule.trajectory->key),
        boundary(static_cast<int>(job.system.configuration.boundary)),
        atoms(atom_count(job.system.field)) {}

  [[nodiscard]] bool compressed() const { return key == 3; }
  [[nodiscard]] uint64_t line_bytes() const { return compressed() ? 35 : 73; }
  [[nodiscard]] uint64_t lines(uint64_t frames) const {
    return 2 + frames * (4 + atoms * (compressed() ? 1 : 2 + static_cast<uint64_t>(key)));
  }
  [[nodiscard]] uint64_t bytes(uint64_t frames) const { return lines(frames) * line_bytes(); }

  /// The second line of the file.
  [[nodiscard]] std::string counts(uint64_t frames) const {
    if (!compressed()) {
      return fmt::format("{:10}{:10}{:10}{:21}{:21}\n", key, boundary, atoms, frames,
                         lines(frames));
    }
    const std::string total = fmt::format(" {:9}", lines(frames));
    return fmt::format("{:2}{:2}{:10}{:{}}{}\n", key, boundary, atoms, frames, 20 - total.size(),
                       total);
  }

  int key, boundary;
  uint64_t atoms;
};

void append_head(std::string& text, const Layout& layout, const Frame& frame) {
  text += fmt::format("{}{:10}{:10}{:2}{:2}", frame_word, frame.step, layout.atoms, layout.key,
                      layout.boundary);
  // A step that outgrows its field takes room from the timestep's.
  append_f(text, frame.timestep, 52 - static_cast<int>(text.size()), 6);
  append_f(text, frame.time, 20, 6);
  end_record(text);
  append_cell(text, frame.cell);
}

void append_compressed_head(std::string& text, const Frame& frame) {
  text += fmt::format("{}{:6}", frame_word, frame.step);
  append_f(text, frame.timestep, 8, 5);
  append_f(text, frame.time, 34 - static_cast<int>(text.size()), 5);
  text += '\n';
  for (const Vec3d edge : {frame.cell.x, frame.cell.y, frame.cell.z}) {
    for (const double value : {edge.x, edge.y, edge.z}) append_f(text, value, 10, 3);
    text += "    \n";
  }
}

void append_atom(std::string& text, int key, const Frame& frame, uint32_t atom,
                 const std::string& name, const Site& site) {
  const uint32_t own = atom - frame.first_atom;
  append_a(text, name, 8);
  append_i(text, atom + 1, 10);
  for (const double value : {site.mass, site.charge, frame.displacements[own]}) {
    append_f(text, value, 14, 6);
  }
  end_record(text);
  append_vector(text, frame.positions[own]);
  if (key >= 1) append_vector(text, frame.velocities[own]);
  if (key >= 2) append_vector(text, frame.forces[own]);
}

void append_compressed_atom(std::string& text, const Frame& frame, uint32_t atom,
                            const std::string& name) {
  const uint32_t own = atom - frame.first_atom;
  append_a(text, name, 6);
  const Vec3d r = frame.positions[own];
  for (const double value : {r.x, r.y, r.z, frame.displacements[own]}) append_f(text, value, 7, 1);
  text += '\n';
}

}  // namespace

KeptPart history_to_keep(const std::filesystem::path& path, const Job& job,
                         std::optional<uint64_t> until) {
  const Layout layout(job);
  std::ifstream file(path, std::ios::binary);
  std::istringstream counts(line_at(file, layout.line_bytes(), layout.line_bytes()));
  Layout found = layout;
  KeptPart kept;
  // The boundary is not compared, since every frame has its own cell.
  if (!(counts >> found.key >> found.boundary >> found.atoms)) return kept;
  if (found.key != layout.key || found.atoms != layout.atoms) return kept;

  const uint64_t size = std::filesystem::file_size(path);
  for (uint64_t frames = 0; layout.bytes(frames + 1) <= size; ++frames) {
    const std::string head = line_at(file, layout.bytes(frames), layout.line_bytes());
    uint64_t step = 0;
    if (!head.starts_with(frame_word)) break;
    if (!(std::istringstream(head.substr(frame_word.size())) >> step)) break;
    if (step > until.value_or(job.settings.start.step)) break;
    kept = {layout.bytes(frames + 1), step};
  }
  return kept;
}

History::History(const std::filesystem::path& path, const Job& job, const KeptPart& kept)
    : job_(job), file_(path, kept.bytes), kept_(kept) {
  const Layout layout(job);
  if (kept.bytes == 0) {
    std::string title;
    append_a(title, printable(job.config_title), static_cast<int>(layout.line_bytes() - 1));
    file_.write(title + '\n' + layout.counts(0));
  } else {
    frames_ = (kept.bytes - layout.bytes(0)) / (layout.bytes(1) - layout.bytes(0));
    file_.overwrite(layout.line_bytes(), layout.counts(frames_));
  }
}

void History::write(const Frame& frame, int threads) {
  if (kept_.holds(frame.step)) return;
  const Layout layout(job_);
  try {
    write_lines(frame, threads);
  } catch (...) {
    file_.cut(layout.bytes(frames_));
    throw;
  }
  file_.overwrite(layout.line_bytes(), layout.counts(++frames_));
}

void History::write_lines(const Frame& frame, int threads) {
  const Layout layout(job_);
  const ForceField& field = job_.system.field;
  std::string text;
  if (layout.compressed()) {
    append_compressed_head(text, frame);
  } else {
    append_head(text, layout, frame);
  }
  file_.write(text);
  write_atom_lines(file_, job_, threads, [&](std::string& lines, uint32_t atom, const Site& site) {
    if (layout.compressed()) {
      append_compressed_atom(lines, frame, atom, field.types[site.type]);
    } else {
      append_atom(lines, layout.key, frame, atom, field.types[site.type], site);
    }
  });
}

}  // namespace tercet::md::output
