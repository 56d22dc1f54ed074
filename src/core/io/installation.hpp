#pragma once

#include <filesystem>

namespace tercet {

/// The folder that holds `bin/` and `share/`, in a build tree or an unpacked bundle.
inline std::filesystem::path installation_root() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

}  // namespace tercet
