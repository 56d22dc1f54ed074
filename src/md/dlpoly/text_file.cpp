#include "md/dlpoly/text_file.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/io/encoding.hpp"
#include "core/io/text.hpp"

namespace tercet::md::dlpoly {

TextFile::TextFile(const std::filesystem::path& path)
    : TextReader(path, {.allows_zeros = true, .allows_returns = true}) {
  if (!next_filled_line()) refuse(0, "found an empty file, expected text");
  line_ = {};
  rewind();
}

bool TextFile::next_line() {
  if (std::exchange(repeat_, false)) return true;
  const std::optional<std::string_view> line = next();
  line_ = trimmed(line.value_or(""));
  return line.has_value();
}

bool TextFile::next_filled_line() {
  while (next_line()) {
    if (!line_.empty()) return true;
  }
  return false;
}

std::string TextFile::read_title(bool (*begins_body)(std::string_view word)) {
  if (!next_filled_line()) fail_at_end("a title");
  std::string_view rest = line_;
  if (line_number() == 1 || !begins_body(take_word(rest))) return as_utf8(printable(line_));
  put_back();
  return {};
}

void TextFile::fail_at_end(std::string_view expected) const {
  fail(fmt::format("found the end of the file, expected {}", expected));
}

}  // namespace tercet::md::dlpoly
