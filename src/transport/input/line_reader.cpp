#include "transport/input/line_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace tercet::transport {
namespace {

/// An event's weights, or the header of a generator, can be on one line.
constexpr std::size_t longest_line = 1U << 22U;

bool is_blank(char c) { return c == ' ' || c == '\t'; }

}  // namespace

LineReader::LineReader(std::filesystem::path file)
    : file_(std::move(file)), buffer_(longest_line + 1) {
  std::error_code ignored;
  const auto status = std::filesystem::status(file_, ignored);
  if (exists(status) && !is_regular_file(status))
    throw error(0, "found a folder, a pipe or a device, expected a file");
  stream_.open(file_, std::ios::binary);
  if (!stream_) throw error(0, "cannot be read: " + std::generic_category().message(errno));
}

std::optional<std::string_view> LineReader::next() {
  stream_.getline(buffer_.data(), static_cast<std::streamsize>(buffer_.size()));
  if (stream_.bad()) throw error(number_ + 1, "cannot be read");
  if (stream_.gcount() == 0) return std::nullopt;
  ++number_;
  std::string_view line(buffer_.data(), static_cast<std::size_t>(stream_.gcount()));
  if (stream_.good()) line.remove_suffix(1);
  if (line.find('\0') != std::string_view::npos)
    throw error(number_, "found binary, compressed or UTF-16 data, expected plain text in UTF-8");
  if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
  while (line.ends_with('\r')) line.remove_suffix(1);
  if (line.find('\r') != std::string_view::npos)
    throw error(number_, "found a line that ends in CR alone, expected LF or CRLF");
  if (stream_.fail()) throw error(number_, "the line is longer than 4 MB");
  return line;
}

InputError LineReader::error(uint64_t line, std::string_view message) const {
  const std::string place = line > 0 ? fmt::format(":{}", line) : "";
  // NOLINTNEXTLINE(modernize-return-braced-init-list): the constructor is explicit.
  return InputError(fmt::format("{}{}: {:.400}", file_.string(), place, message));
}

std::string_view stripped(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

void split_words(std::string_view text, std::vector<std::string_view>& words) {
  words.clear();
  while (!(text = stripped(text)).empty()) {
    words.emplace_back(text.begin(), std::ranges::find_if(text, is_blank));
    text.remove_prefix(words.back().size());
  }
}

}  // namespace tercet::transport
