// Users of this header link toml++, which nvcc cannot compile.
#pragma once

#include <fmt/format.h>

#include <filesystem>

// Some of the parser's assertions fail on malformed text that it goes on to refuse. So they must
// neither abort nor, as NDEBUG would have it, become assumptions for the optimiser.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(claim) static_assert(true)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include "core/errors.hpp"
#include "core/io/toml_text.hpp"

namespace tercet {

/// Throws InputError, with the file and the line.
inline toml::table parse_toml(const std::filesystem::path& file) {
  const std::string text = read_strict_toml(file);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const auto line = error.source().begin.line;
    throw InputError(fmt::format("{}{}: {}{}", file.string(),
                                 line > 0 ? fmt::format(":{}", line) : "", error.description(),
                                 toml_advice(text, line)));
  }
}

}  // namespace tercet
