#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/io/text_reader.hpp"
#include "core/io/words.hpp"

namespace tercet::md::dlpoly {

/// One of DL_POLY's files, with a current line that can be put back.
class TextFile : private TextReader {
 public:
  /// Throws InputError unless `path` is a readable file with some text in it.
  explicit TextFile(const std::filesystem::path& path);

  /// Moves to the next line, and returns false at the end of the file.
  bool next_line();

  /// The same, passing over blank lines.
  bool next_filled_line();

  /// Makes the next move return to the current line.
  void put_back() { repeat_ = true; }

  /// Reads the title, which is the first line, in UTF-8. If that is blank, the next filled line is
  /// the title unless `begins_body` accepts its first word.
  std::string read_title(bool (*begins_body)(std::string_view word));

  /// Without blanks at either end. It is valid until the next move.
  [[nodiscard]] std::string_view line() const { return line_; }

  using TextReader::fail;
  using TextReader::line_number;
  using TextReader::name;
  using TextReader::size;

  [[noreturn]] void fail_at_end(std::string_view expected) const;

 private:
  std::string_view line_;
  bool repeat_ = false;
};

}  // namespace tercet::md::dlpoly
