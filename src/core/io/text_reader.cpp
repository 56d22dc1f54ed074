#include "core/io/text_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "core/errors.hpp"
#include "core/io/encoding.hpp"
#include "core/io/words.hpp"

namespace tercet {
namespace {

constexpr std::size_t piece_size = 1U << 18U;
/// An event's weights, or the header of a generator, can be on one line.
constexpr std::size_t longest_line = 1U << 22U;
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
constexpr std::string_view not_text =
    "found zero bytes, as in a compressed file or UTF-16 with no byte-order mark; expected text";
constexpr auto nowhere = std::string_view::npos;

/// A title may hold zero bytes, and so may the padding at a file's end.
bool starts_as_text(std::string_view start) {
  start = trimmed(start);
  return start.substr(start.find_first_of("\r\n") + 1, 4096).find('\0') == nowhere;
}

}  // namespace

TextReader::TextReader(const std::filesystem::path& path, TextRules rules)
    : name_(path.lexically_normal().string()), rules_(rules) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (error) refuse(0, "cannot be read: " + error.message());
  if (is_directory(status)) refuse(0, "found a folder, expected a text file");
  if (!is_regular_file(status)) refuse(0, "found a pipe or a device, expected a text file");
  size_ = file_size(path, error);
  if (rules_.most_megabytes && size_ > *rules_.most_megabytes * 1'000'000)
    refuse(0, fmt::format("found {} bytes, expected at most {} MB", size_, *rules_.most_megabytes));
  stream_.open(path, std::ios::binary);
  if (!stream_) refuse(0, "cannot be read: " + std::generic_category().message(errno));

  std::array<char, 2> first{};
  stream_.read(first.data(), first.size());
  if (first == std::array{'\xff', '\xfe'}) encoding_ = Encoding::utf16_little;
  if (first == std::array{'\xfe', '\xff'}) encoding_ = Encoding::utf16_big;
  rewind();
  if (rules_.allows_zeros && !starts_as_text(text_)) refuse(0, not_text);
}

void TextReader::rewind() {
  stream_.clear();
  stream_.seekg(0);
  text_.clear();
  taken_ = line_number_ = 0;
  returns_end_lines_ = after_return_ = false;
  read_piece();
  returns_end_lines_ = !rules_.allows_returns || trimmed(text_).find('\n') == nowhere;
  if (returns_end_lines_) end_lines_at_returns(0);
}

/// Drops the lines that were taken, and returns false at the end of the file.
bool TextReader::read_piece() {
  text_.erase(0, std::exchange(taken_, 0));
  const std::size_t kept = text_.size();
  // An even size keeps the units of UTF-16 whole.
  const std::size_t wanted = std::min<std::uintmax_t>(piece_size, 2 * size_ + 256);
  text_.resize(kept + wanted);
  stream_.read(&text_[kept], static_cast<std::streamsize>(wanted));
  if (stream_.bad()) refuse(line_number_ + 1, "the rest of the file cannot be read");
  text_.resize(kept + static_cast<std::size_t>(stream_.gcount()));
  if (text_.size() == kept) return false;
  if (encoding_ != Encoding::bytes) {
    const bool is_big_endian = encoding_ == Encoding::utf16_big;
    std::string bytes = text_.substr(kept);
    text_.resize(kept);
    // A surrogate pair must not be parted.
    if (stream_ && (bytes[wanted - (is_big_endian ? 2 : 1)] & 0xfc) == 0xd8) {
      bytes.resize(wanted + 2);
      stream_.read(&bytes[wanted], 2);
    }
    append_utf16(text_, bytes, is_big_endian);
  }
  if (returns_end_lines_) end_lines_at_returns(kept);
  return true;
}

/// Makes one LF of each CR or CRLF, even of one that lies across two pieces.
void TextReader::end_lines_at_returns(std::size_t from) {
  if (!after_return_ && text_.find('\r', from) == nowhere) return;
  std::size_t end = from;
  for (const char c : std::string_view(text_).substr(from)) {
    if (c != '\n' || !after_return_) text_[end++] = c == '\r' ? '\n' : c;
    after_return_ = c == '\r';
  }
  text_.resize(end);
}

std::optional<std::string_view> TextReader::next() {
  const auto is_too_long = [&](std::size_t end) {
    return !rules_.most_megabytes && end - taken_ > longest_line;
  };
  std::size_t end = std::string_view(text_).find('\n', taken_);
  while (end == nowhere && !is_too_long(text_.size())) {
    const std::size_t searched = text_.size() - taken_;
    if (!read_piece()) break;
    end = text_.find('\n', searched);
  }
  if (taken_ == text_.size()) return std::nullopt;
  ++line_number_;
  std::string_view line = std::string_view(text_).substr(taken_, end - taken_);
  if (!rules_.allows_zeros && line.find('\0') != nowhere) fail(not_text);
  if (is_too_long(taken_ + line.size()))
    fail("found a line of more than 4 MB, expected a shorter one");
  taken_ += line.size() + (end == nowhere ? 0 : 1);
  // Files that were joined end to end have a mark each.
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
  return line;
}

void TextReader::refuse(uint64_t line, std::string_view why) const {
  const std::string place = line > 0 ? fmt::format("{}:{}", name_, line) : name_;
  throw InputError(as_utf8(fmt::format("{}: {}", place, whole_letters(why, 1000))));
}

}  // namespace tercet
