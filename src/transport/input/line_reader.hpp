#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/errors.hpp"

namespace tercet::transport {

/// The lines of a text file, without their ends or a byte-order mark.
class LineReader {
 public:
  /// Throws an InputError unless `file` is a regular file that can be read.
  explicit LineReader(std::filesystem::path file);

  /// Good until the next call. Throws an InputError if the file is not text.
  std::optional<std::string_view> next();

  /// Of the last line, from 1.
  [[nodiscard]] uint64_t number() const { return number_; }

  /// `message`, led by the file's name and a line's number, unless that is zero.
  [[nodiscard]] InputError error(uint64_t line, std::string_view message) const;

 private:
  std::filesystem::path file_;
  std::ifstream stream_;
  std::vector<char> buffer_;
  uint64_t number_ = 0;
};

/// Without the spaces and tabs around it.
std::string_view stripped(std::string_view text);

/// Replaces `words` by the parts of `text` between runs of spaces and tabs.
void split_words(std::string_view text, std::vector<std::string_view>& words);

}  // namespace tercet::transport
