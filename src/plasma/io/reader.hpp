#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "plasma/case.hpp"

namespace tercet::plasma::io {

/// The case of a TOML file, changed by `settings` of the form "table.key=value", with its defaults
/// filled in. Throws InputError.
Case read_case(const std::filesystem::path& file, std::span<const std::string> settings = {});

}  // namespace tercet::plasma::io
