// Writes random values as any of the people and programs might, for tests that read them back.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cctype>
#include <cmath>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "scratch.hpp"

namespace tercet::fuzz {

/// One file's habits follow from the seed, and each word and number varies too.
class Dress {
 public:
  explicit Dress(unsigned seed)
      : random_(seed),
        encoding_(static_cast<Encoding>(seed % 5)),
        line_end_(one_of({"\n", "\r\n", "\r"})) {}

  /// What `accents` must be read as.
  static constexpr std::string_view accented = "Température à 3 Å";

  [[nodiscard]] std::string accents() const {
    return std::string(encoding_ == Encoding::utf8 || encoding_ == Encoding::marked_utf8
                           ? accented
                           : "Temp\xe9rature \xe0 3 \xc5");
  }

  std::size_t whole(std::size_t least, std::size_t most) {
    return least + random_() % (most - least + 1);
  }
  double real(double least, double most) {
    return least + (most - least) * std::ldexp(static_cast<double>(random_()), -32);
  }
  std::vector<double> reals(std::size_t count, double least, double most) {
    std::vector<double> values(count);
    for (double& value : values) value = real(least, most);
    return values;
  }
  std::string one_of(const std::vector<std::string>& words) {
    return words[whole(0, words.size() - 1)];
  }

  /// Every spelling has all the value's bits.
  std::string number(double value) {
    const std::string text = fmt::format("{:.16e}", value);
    const std::string mantissa = text.substr(0, text.find('e'));
    const int exponent = std::stoi(text.substr(mantissa.size() + 1));
    if (whole(0, 3) == 0) return fmt::format("{}", value);
    if (whole(0, 3) == 0) return fmt::format("{}{:+04}", mantissa, exponent);
    return fmt::format("{}{}{:+03}", mantissa, one_of({"e", "E", "d", "D"}), exponent);
  }

  std::string any_case(std::string word) {
    const std::size_t habit = whole(0, 3);
    for (char& c : word) {
      if (habit == 1 || (habit == 2 && &c == word.data())) c = static_cast<char>(std::toupper(c));
      if (habit == 3) c = static_cast<char>(std::tolower(c));
    }
    return word;
  }

  /// With blanks or tabs between the words and then the numbers, and perhaps a blank line after.
  void line(std::vector<std::string> words, const std::vector<double>& numbers = {}) {
    for (const double value : numbers) words.push_back(number(value));
    for (const std::string& word : words)
      text_ += (&word == words.data() ? one_of({"", "  "}) : one_of({" ", "   ", "\t"})) + word;
    text_ += one_of({"", " ", "\t"}) + line_end_;
    if (whole(0, 4) == 0) text_ += one_of({"", "  "}) + line_end_;
  }

  /// Random values, five to a line.
  std::vector<double> column(std::size_t count, double least, double most) {
    std::vector<double> values = reals(count, least, most);
    for (auto next = values.begin(); next != values.end();) {
      const auto end = next + std::min<std::ptrdiff_t>(5, values.end() - next);
      line({}, std::vector(std::exchange(next, end), end));
    }
    return values;
  }

  /// Writes the lines so far, and starts afresh.
  std::filesystem::path save(const Scratch& folder, const std::string& name) {
    if (whole(0, 1) == 0) text_.erase(text_.find_last_not_of("\r\n") + 1);
    std::string bytes = encoding_ == Encoding::marked_utf8 ? "\xef\xbb\xbf" + text_ : text_;
    if (encoding_ >= Encoding::utf16_little) {
      const bool is_big = encoding_ == Encoding::utf16_big;
      bytes = is_big ? "\xfe\xff" : "\xff\xfe";
      for (const char c : text_) bytes += is_big ? std::string{'\0', c} : std::string{c, '\0'};
    }
    text_.clear();
    create_directories((folder.path() / name).parent_path());
    return folder.write(name, bytes);
  }

 private:
  enum class Encoding : uint8_t { utf8, marked_utf8, latin1, utf16_little, utf16_big };

  std::mt19937 random_;
  Encoding encoding_;
  std::string line_end_, text_;
};

template <class Check>
void for_each_dress(Check check) {
  const Scratch folder;
  for (unsigned seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Dress dress(seed);
    check(dress, folder);
  }
}

}  // namespace tercet::fuzz
