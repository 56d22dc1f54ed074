#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

namespace tercet {

/// What a format's writers make it necessary to allow.
struct TextRules {
  /// Of the whole file, which may then be one line. Without it, a line has 4 MB at most.
  std::optional<std::size_t> most_megabytes;
  /// Fortran programs leave zero bytes in text that they never set.
  bool allows_zeros = false;
  /// Where lines end in LF, a CR within one is a blank. Joining columns of CRLF files leaves those.
  bool allows_returns = false;
};

/// The lines of a user's file, read a piece at a time. They may end in LF, CRLF or CR. UTF-16 with
/// a byte-order mark becomes UTF-8, and other bytes stay as they are. Failures are InputErrors.
class TextReader {
 public:
  explicit TextReader(const std::filesystem::path& path, TextRules rules = {});

  /// Without a byte-order mark, or blanks at its end. It is valid until the next call.
  std::optional<std::string_view> next();

  void rewind();

  /// Of the last line that was taken, from 1.
  [[nodiscard]] uint64_t line_number() const { return line_number_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  /// In bytes.
  [[nodiscard]] std::uintmax_t size() const { return size_; }

  /// With the file's name, and with `line` unless that is 0.
  [[noreturn]] void refuse(uint64_t line, std::string_view why) const;
  /// At the last line that was taken.
  [[noreturn]] void fail(std::string_view why) const { refuse(line_number_, why); }

 private:
  enum class Encoding : uint8_t { bytes, utf16_little, utf16_big };

  bool read_piece();
  void end_lines_at_returns(std::size_t from);

  std::string name_;
  TextRules rules_;
  std::uintmax_t size_ = 0;
  std::ifstream stream_;
  Encoding encoding_ = Encoding::bytes;
  std::string text_;
  std::size_t taken_ = 0;  ///< of `text_`
  uint64_t line_number_ = 0;
  bool returns_end_lines_ = true, after_return_ = false;
};

}  // namespace tercet
