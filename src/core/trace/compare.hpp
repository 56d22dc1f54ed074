#pragma once

#include <filesystem>
#include <string>

#include "core/tell.hpp"

namespace tercet::trace {

/// Two runs of one engine side by side, for a terminal. Each is a summary.json, or its folder.
/// Throws an InputError if they cannot be compared.
std::string compare(const std::filesystem::path& a, const std::filesystem::path& b,
                    const Tell& tell);

}  // namespace tercet::trace
