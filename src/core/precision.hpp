#pragma once

#include <cstdint>
#include <string_view>

namespace tercet {

/// Each engine says what `mixed` keeps in FP32. Stored tunings hold these numbers.
enum class Precision : std::uint8_t { mixed, full };

constexpr std::string_view name_of(Precision precision) {
  return precision == Precision::mixed ? "mixed" : "double";
}

}  // namespace tercet
