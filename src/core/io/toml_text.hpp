// TOML as people write it, made into TOML as its specification has it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace tercet {

/// `text` with values such as 1.0d-3, .5 and True respelled. What is valid stays as it is, and so
/// do the numbers of lines. Throws an InputError, with no place, for what the parser cannot take
/// safely.
std::string strict_toml(std::string_view text);

/// The same of a file, in UTF-8 with LF. Its InputErrors name the file.
std::string read_strict_toml(const std::filesystem::path& file);

/// What to add to a parser's complaint about a line of `text`, if the likely cause can be told.
std::string_view toml_advice(std::string_view text, uint64_t line);

}  // namespace tercet
