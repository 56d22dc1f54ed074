#include "md/output/frame_file.hpp"

#include <fmt/format.h>

#include <sstream>

#include "core/io/text.hpp"
#include "md/dlpoly/config_writer.hpp"
#include "md/dlpoly/fortran_format.hpp"

namespace tercet::md::output {
namespace {

constexpr uint64_t header_lines = 2;

std::optional<uint64_t> number_after(std::string_view word, const std::string& line) {
  uint64_t number = 0;
  if (line.starts_with(word) && std::istringstream(line.substr(word.size())) >> number)
    return number;
  return std::nullopt;
}

}  // namespace

std::string line_at(std::ifstream& file, uint64_t offset, uint64_t bytes) {
  std::string line(bytes, ' ');
  file.seekg(static_cast<std::streamoff>(offset)).read(line.data(), std::ssize(line));
  return file && line.find('\n') == line.size() - 1 ? line : "";
}

KeptPart frames_to_keep(const std::filesystem::path& path, const FrameLayout& layout,
                        uint64_t until) {
  std::ifstream file(path, std::ios::binary);
  const uint64_t bytes = layout.line_bytes();
  const auto line = [&](uint64_t number) { return line_at(file, number * bytes, bytes); };
  const bool lists_all = layout.count_word.empty();
  KeptPart kept;
  if (lists_all && !line(1).starts_with(layout.lead)) return kept;

  const uint64_t lines = std::filesystem::file_size(path) / bytes;
  for (uint64_t at = header_lines; at < lines;) {
    const auto step = number_after(frame_word, line(at));
    const auto items = lists_all ? layout.atoms : number_after(layout.count_word, line(at + 1));
    if (!step || *step > until || !items || *items > lines) break;
    at += lists_all ? 1 + *items : 5 + 2 * *items;
    if (at <= lines) kept = {at * bytes, step, kept.frames + 1};
  }
  return kept;
}

std::string frame_heading(const dlpoly::Job& job, const Frame& frame, double distance,
                          int imcon_width, int distance_width) {
  std::string text = fmt::format("{}{:10}", frame_word, frame.step);
  // A step that outgrows its field takes room from the timestep's.
  dlpoly::append_f(text, frame.timestep, 38 - static_cast<int>(text.size()), 6);
  dlpoly::append_f(text, frame.time, 20, 6);
  dlpoly::append_i(text, static_cast<int>(job.system.configuration.boundary), imcon_width);
  dlpoly::append_f(text, distance, distance_width, 3);
  dlpoly::end_record(text);
  return text;
}

FrameFile::FrameFile(const std::filesystem::path& path, const dlpoly::Job& job, FrameLayout layout,
                     const KeptPart& kept)
    : layout_(std::move(layout)), file_(path, kept.bytes), kept_(kept), frames_(kept.frames) {
  job.ranks.broadcast(kept_);
  if (kept.bytes > 0) {
    file_.overwrite(layout_.line_bytes(), counts(kept.bytes));
    return;
  }
  std::string title;
  dlpoly::append_a(title, printable(job.config_title), layout_.width);
  file_.write(title + '\n' + counts(header_lines * layout_.line_bytes()));
}

std::string FrameFile::counts(uint64_t bytes) const {
  return fmt::format("{:{}}{:21}{:21}\n", layout_.lead, layout_.width - 42, frames_,
                     bytes / layout_.line_bytes());
}

void FrameFile::append(uint64_t step, const std::function<void(TextFile&)>& write) {
  if (kept_.holds(step)) return;
  const uint64_t before = file_.bytes();
  try {
    write(file_);
  } catch (...) {
    file_.cut(before);
    throw;
  }
  ++frames_;
  file_.overwrite(layout_.line_bytes(), counts(file_.bytes()));
}

}  // namespace tercet::md::output
