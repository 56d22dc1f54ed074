// From the encodings that editors and spreadsheets save in, to UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace tercet {

/// Valid UTF-8. What is that already stays, and any other byte is read as Windows' Latin-1.
std::string as_utf8(std::string_view text);

/// Of UTF-16, where half a surrogate pair becomes U+FFFD.
void append_utf16(std::string& out, std::string_view bytes, bool is_big_endian);

/// Up to `most` bytes from the start of `text`, not ending inside a letter of UTF-8.
std::string_view whole_letters(std::string_view text, std::size_t most);

}  // namespace tercet
