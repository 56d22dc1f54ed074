#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "md/dlpoly/spelling.hpp"
#include "md/dlpoly/text_file.hpp"

namespace tercet::md::dlpoly {

enum class Range : uint8_t { any, not_negative, positive };

/// A line of a table of keywords.
template <class Meaning>
struct Keyword {
  std::string_view word;
  Meaning meaning;
};

/// The entry of `table` whose `word` matches, or null.
template <class Table>
const Table::value_type* find_keyword(const Table& table, std::string_view word) {
  for (const auto& entry : table) {
    if (matches(word, entry.word)) return &entry;
  }
  return nullptr;
}

template <class... Tables>
std::vector<std::string_view> keywords_of(const Tables&... tables) {
  std::vector<std::string_view> words;
  const auto add = [&](const auto& table) {
    for (const auto& entry : table) words.push_back(entry.word);
  };
  (add(tables), ...);
  return words;
}

/// The words of a line, to be taken from the front. It must not outlive its file.
class Record {
 public:
  /// Splits the current line at blanks, commas and `separators`, and drops a comment.
  explicit Record(const TextFile& file, std::string_view separators = {});

  /// The next line that has any words.
  static std::optional<Record> next(TextFile& file, std::string_view separators = {});

  /// The same, for a line that must be there.
  static Record require(TextFile& file, std::string_view expected);

  /// Adds the words of a continuation line.
  void append(const Record& other);

  [[nodiscard]] bool empty() const { return taken_ == words_.size(); }
  [[nodiscard]] std::string_view peek() const;
  std::string_view take();

  /// Takes the next word if it matches.
  bool accept(std::string_view keyword);

  /// Takes a word that must be in `table`.
  template <class Table>
  const Table::value_type& choose(const Table& table) {
    const auto* const entry = find_keyword(table, peek());
    if (entry == nullptr) expected(suggestion(peek(), keywords_of(table)));
    take();
    return *entry;
  }

  double number(std::string_view what, Range range = Range::any);

  /// Nothing if the line ends here or goes on with a remark.
  std::optional<double> optional_number(std::string_view what);

  /// Rounded to the nearest whole number, as DL_POLY does.
  uint64_t count(std::string_view what, uint64_t least, uint64_t most);

  /// The line as it was written.
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::size_t line_number() const { return line_number_; }

  /// The file and the line's number.
  [[nodiscard]] std::string place() const;

  /// The message after the place and the line's text, for a warning.
  [[nodiscard]] std::string remark(std::string_view message) const;

  [[noreturn]] void fail(std::string_view message) const;

  /// Fails, saying that the next word was found.
  [[noreturn]] void expected(std::string_view what) const;

  [[noreturn]] void unsupported(std::string_view feature) const;

 private:
  std::string_view file_;
  std::size_t line_number_;
  std::string text_;
  std::vector<std::string> words_;
  std::size_t taken_ = 0;
};

}  // namespace tercet::md::dlpoly
