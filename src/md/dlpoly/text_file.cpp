#include "md/dlpoly/text_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "core/errors.hpp"
#include "core/io/text.hpp"

namespace tercet::md::dlpoly {
namespace {

constexpr std::size_t buffer_size = 1 << 20;

}  // namespace

TextFile::TextFile(const std::filesystem::path& path) : name_(path.lexically_normal().string()) {
  const auto refuse = [&](std::string_view found, std::string_view expected) {
    throw InputError(fmt::format("{}: found {}, expected {}", name_, found, expected));
  };
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (is_directory(status)) refuse("a directory", "a text file");
  if (error) throw InputError(fmt::format("{}: cannot be read: {}", name_, error.message()));
  if (!is_regular_file(status)) refuse("a device or a pipe", "a text file");
  size_ = file_size(path, error);
  stream_.open(path, std::ios::binary);
  if (!stream_) {
    throw InputError(
        fmt::format("{}: cannot be read: {}", name_, std::generic_category().message(errno)));
  }
  buffer_.resize(std::min<std::uintmax_t>(buffer_size, size_) + 1);
  refill();

  if (unread_.starts_with("\xff\xfe") || unread_.starts_with("\xfe\xff")) {
    refuse("UTF-16 text", "ASCII or UTF-8");
  }
  // Fortran programs leave a few zero bytes in a title that they never set.
  const std::string_view body = unread_.substr(unread_.find('\n') + 1, 4096);
  if (body.find('\0') != std::string_view::npos) {
    refuse("zero bytes, as in UTF-16 or a compressed file", "ASCII or UTF-8 text");
  }
  if (unread_.starts_with("\xef\xbb\xbf")) unread_.remove_prefix(3);
  if (stream_.eof() && trimmed(unread_).empty()) refuse("an empty file", "text");
  if (unread_.find('\n') == std::string_view::npos) line_end_ = '\r';
}

bool TextFile::refill() {
  const std::size_t kept = unread_.size();
  if (kept == buffer_.size()) {
    ++line_number_;
    fail("found a line of more than a million characters, expected a shorter one");
  }
  if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
  stream_.read(&buffer_[kept], static_cast<std::streamsize>(buffer_.size() - kept));
  if (stream_.bad()) fail("the rest of the file cannot be read");
  unread_ = {buffer_.data(), kept + static_cast<std::size_t>(stream_.gcount())};
  return unread_.size() > kept;
}

bool TextFile::next_line() {
  if (repeat_) {
    repeat_ = false;
    return true;
  }
  std::size_t end = unread_.find(line_end_);
  while (end == std::string_view::npos && refill()) end = unread_.find(line_end_);
  if (unread_.empty()) return false;
  line_ = trimmed(unread_.substr(0, end));
  unread_.remove_prefix(end == std::string_view::npos ? unread_.size() : end + 1);
  ++line_number_;
  return true;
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
  if (line_number_ == 1 || !begins_body(take_word(rest))) return printable(line_);
  put_back();
  return {};
}

void TextFile::fail(std::string_view message) const {
  throw InputError(fmt::format("{}:{}: {}", name_, line_number_, message));
}

void TextFile::fail_at_end(std::string_view expected) const {
  fail(fmt::format("found the end of the file, expected {}", expected));
}

}  // namespace tercet::md::dlpoly
