#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace tercet::md::dlpoly {

/// The lines of a file, one at a time, through a buffer of fixed size.
class TextFile {
 public:
  /// Throws InputError unless `path` is a readable file with some text in it.
  explicit TextFile(const std::filesystem::path& path);

  /// Moves to the next line, and returns false at the end of the file.
  bool next_line();

  /// The same, passing over blank lines.
  bool next_filled_line();

  /// Makes the next move return to the current line.
  void put_back() { repeat_ = true; }

  /// Reads the title, which is the first line. If that is blank, the next filled line is the title
  /// unless `begins_body` accepts its first word.
  std::string read_title(bool (*begins_body)(std::string_view word));

  /// Without blanks at either end. It is valid until the next move.
  [[nodiscard]] std::string_view line() const { return line_; }
  [[nodiscard]] std::size_t line_number() const { return line_number_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uintmax_t size() const { return size_; }

  /// Throws InputError with the file's name and the current line's number.
  [[noreturn]] void fail(std::string_view message) const;
  [[noreturn]] void fail_at_end(std::string_view expected) const;

 private:
  bool refill();

  std::string name_;
  std::uintmax_t size_ = 0;
  std::ifstream stream_;
  std::vector<char> buffer_;
  std::string_view unread_, line_;
  std::size_t line_number_ = 0;
  char line_end_ = '\n';
  bool repeat_ = false;
};

constexpr bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes the first run of non-blank characters from `text`, and returns it.
constexpr std::string_view take_word(std::string_view& text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  std::size_t length = 0;
  while (length < text.size() && !is_blank(text[length])) ++length;
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

}  // namespace tercet::md::dlpoly
