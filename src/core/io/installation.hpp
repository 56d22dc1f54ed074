#pragma once

#include <filesystem>

namespace tercet {

/// The folder that holds `share/tercet`, above the program or library that this code is in: a build
/// tree, an installation or an unpacked bundle.
std::filesystem::path installation_root();

}  // namespace tercet
