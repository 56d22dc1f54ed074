#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>

namespace tercet::md::output {

/// The beginning of an earlier file of records, to which a restart appends.
struct KeptPart {
  uint64_t bytes = 0;  ///< 0 if the file starts afresh
  std::optional<uint64_t> last_step;
  uint64_t frames = 0;  ///< if the file counts them and they differ in length

  [[nodiscard]] bool holds(uint64_t step) const { return last_step && step <= *last_step; }
};

struct KeptParts {
  std::map<std::filesystem::path, KeptPart> parts;

  [[nodiscard]] KeptPart of(const std::filesystem::path& file) const {
    const auto found = parts.find(file);
    return found == parts.end() ? KeptPart{} : found->second;
  }
};

/// Where a run stands.
struct Moment {
  uint64_t step = 0;
  double time = 0;
};

}  // namespace tercet::md::output
