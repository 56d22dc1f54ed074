#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tercet::plasma {

/// A text file in UTF-8 or UTF-16, whose lines end in any system's way.
class TextFile {
 public:
  /// Throws InputError if it cannot be read, or is larger than `most_megabytes`.
  TextFile(const std::filesystem::path& path, std::size_t most_megabytes);

  /// The next line, without the white space at its end.
  std::optional<std::string_view> next_line();
  void rewind() { place_ = line_ = 0; }
  /// Of the last line that was taken, from 1.
  [[nodiscard]] std::size_t line() const { return line_; }

  /// Throws InputError, with the file's name and with `line` unless that is 0.
  [[noreturn]] void refuse(std::size_t line, std::string_view why) const;

 private:
  std::string name_, text_;
  std::size_t place_ = 0, line_ = 0;
};

std::string_view without_blanks(std::string_view text);
std::string lower_case(std::string_view text);
/// The start of a user's text, in quotes and safe for a message.
std::string excerpt(std::string_view text);
std::string digest_of(std::span<const double> numbers);

/// Takes a number as C or Fortran writes it from the front of `text`, even one that touches the
/// next. A field of asterisks is NaN.
std::optional<double> take_real(std::string_view& text);

}  // namespace tercet::plasma
