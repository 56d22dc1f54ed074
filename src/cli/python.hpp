// The Python that draws reports.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tercet::cli {

/// The first that exists of `name` itself, if it has a slash, or else in the folders of PATH.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// TERCET_PYTHON, or else the installation's own, the build's, or the one on the PATH. If there is
/// none it throws, and says what to do.
std::filesystem::path find_python();

/// Replaces the process by `python`, which runs `code` with `sys` imported and our package in
/// reach. It returns only if that fails.
void become_python(const std::filesystem::path& python, const std::string& code,
                   const std::vector<std::string>& arguments = {});

}  // namespace tercet::cli
