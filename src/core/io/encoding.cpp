#include "core/io/encoding.hpp"

#include <algorithm>
#include <bit>

namespace tercet {
namespace {

constexpr char32_t replacement = 0xfffd;
/// Windows-1252 has these where Latin-1 has control characters, from 0x80.
constexpr std::u32string_view windows_marks = U"€�‚ƒ„…†‡ˆ‰Š‹Œ�Ž��‘’“”•–—˜™š›œ�žŸ";
static_assert(windows_marks.size() == 32);

char32_t byte_at(std::string_view text, std::size_t at) {
  return static_cast<unsigned char>(text[at]);
}

bool continues_letter(char32_t byte) { return (byte & 0xc0U) == 0x80; }
bool is_surrogate(char32_t code) { return code >= 0xd800 && code < 0xe000; }

unsigned length_of(char32_t code) {
  return 1U + (code >= 0x80 ? 1U : 0U) + (code >= 0x800 ? 1U : 0U) + (code >= 0x10000 ? 1U : 0U);
}

void append_letter(std::string& out, char32_t code) {
  const unsigned length = length_of(code);
  const char32_t lead = length == 1 ? 0 : 0xff00U >> length;
  out += static_cast<char>(lead | code >> (6 * (length - 1)));
  for (unsigned left = length - 1; left > 0; --left)
    out += static_cast<char>(0x80U | (code >> (6 * (left - 1)) & 0x3fU));
}

/// The length of the letter of UTF-8 that `text` starts with, or zero.
std::size_t valid_length(std::string_view text) {
  const auto length = static_cast<unsigned>(std::countl_one(static_cast<unsigned char>(text[0])));
  if (length == 0) return 1;
  if (length == 1 || length > text.size() || length > 4) return 0;
  char32_t code = byte_at(text, 0) & 0x7fU >> length;
  for (std::size_t at = 1; at < length; ++at) {
    if (!continues_letter(byte_at(text, at))) return 0;
    code = code << 6U | (byte_at(text, at) & 0x3fU);
  }
  return length_of(code) == length && code <= 0x10ffff && !is_surrogate(code) ? length : 0;
}

}  // namespace

std::string as_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const std::size_t length = valid_length(text);
    valid += text.substr(0, length);
    if (const char32_t byte = byte_at(text, 0); length == 0)
      append_letter(valid, byte < 0xa0 ? windows_marks[byte - 0x80] : byte);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return valid;
}

void append_utf16(std::string& out, std::string_view bytes, bool is_big_endian) {
  const std::size_t high = is_big_endian ? 0 : 1;
  const auto unit_at = [&](std::size_t at) -> char32_t {
    return at + 1 < bytes.size() ? byte_at(bytes, at + high) << 8U | byte_at(bytes, at + 1 - high)
                                 : 0;
  };
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit_at(at);
    if (code >> 10U == 0x36 && unit_at(at + 2) >> 10U == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3ffU) << 10U | (unit_at(at) & 0x3ffU));
    }
    append_letter(out, is_surrogate(code) ? replacement : code);
  }
}

std::string_view whole_letters(std::string_view text, std::size_t most) {
  if (text.size() <= most) return text;
  while (most > 0 && continues_letter(byte_at(text, most))) --most;
  return text.substr(0, most);
}

}  // namespace tercet
