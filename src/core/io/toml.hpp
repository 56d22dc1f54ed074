// Users of this header link toml++, which nvcc cannot compile.
#pragma once

#include <fmt/format.h>

#include <toml++/toml.h>
#include <filesystem>

#include "core/errors.hpp"

namespace tercet {

/// Throws InputError, with the file and the line.
inline toml::table parse_toml(const std::filesystem::path& file) {
  if (std::error_code ignored; is_directory(file, ignored)) {
    throw InputError(file.string() + ": found a folder, expected a TOML file");
  }
  try {
    return toml::parse_file(file.string());
  } catch (const toml::parse_error& error) {
    const auto line = error.source().begin.line;
    throw InputError(fmt::format("{}{}: {}", file.string(),
                                 line > 0 ? fmt::format(":{}", line) : "", error.description()));
  }
}

}  // namespace tercet
