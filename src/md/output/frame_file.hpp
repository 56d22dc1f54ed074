// DEFECTS, RSDDAT and MSDTMP: lines of one length, the second of which counts frames and lines.
#pragma once

#include <fstream>
#include <string>

#include "md/dlpoly/job.hpp"
#include "md/output/kept_part.hpp"
#include "md/output/text_file.hpp"
#include "md/results.hpp"

namespace tercet::md::output {

inline constexpr std::string_view frame_word = "timestep";

struct FrameLayout {
  int width = 72;    ///< of a line, less its newline
  std::string lead;  ///< what the second line has before its counts
  /// The word before the number of items on a frame's second line. Each item has two lines, after
  /// the cell. Without this word, a frame has one line for each of `atoms`.
  std::string_view count_word;
  uint64_t atoms = 0;

  [[nodiscard]] uint64_t line_bytes() const { return static_cast<uint64_t>(width) + 1; }
};

/// The line that starts at `offset`, if it has `bytes` with its newline.
std::string line_at(std::ifstream& file, uint64_t offset, uint64_t bytes);

/// The whole frames of `path` up to a step. Nothing, if it has another layout.
KeptPart frames_to_keep(const std::filesystem::path& path, const FrameLayout& layout,
                        uint64_t until);

/// The first line of a frame of DEFECTS or RSDDAT, which differ in the widths of imcon and of
/// their distance.
std::string frame_heading(const dlpoly::Job& job, const Frame& frame, double distance,
                          int imcon_width, int distance_width);

class FrameFile {
 public:
  /// Every rank calls it, and learns what the first has kept.
  FrameFile(const std::filesystem::path& path, const dlpoly::Job& job, FrameLayout layout,
            const KeptPart& kept);

  /// Has `write` add the lines of a frame, unless the file had that step already. A failure leaves
  /// the earlier frames whole.
  void append(uint64_t step, const std::function<void(TextFile&)>& write);
  void close() { file_.close(); }

 private:
  [[nodiscard]] std::string counts(uint64_t bytes) const;

  FrameLayout layout_;
  TextFile file_;
  KeptPart kept_;
  uint64_t frames_;
};

}  // namespace tercet::md::output
