#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tercet {

/// The CUDA that this build has.
struct Toolkit {
  struct Library {
    std::string name;
    std::string problem;  ///< empty if it was found
  };

  std::string version, architectures;
  std::vector<Library> libraries;  ///< those that are loaded only when needed
};

/// Tries to load the libraries. Empty for a build without CUDA.
std::optional<Toolkit> survey_toolkit();

}  // namespace tercet
