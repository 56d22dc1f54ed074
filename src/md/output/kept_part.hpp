#pragma once

#include <cstdint>
#include <optional>

namespace tercet::md::output {

/// The beginning of an earlier STATIS or HISTORY, to which a restart appends.
struct KeptPart {
  uint64_t bytes = 0;  ///< 0 if the file starts afresh
  std::optional<uint64_t> last_step;

  [[nodiscard]] bool holds(uint64_t step) const { return last_step && step <= *last_step; }
};

}  // namespace tercet::md::output
