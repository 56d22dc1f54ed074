// The numbers in files of equilibria and profiles.
#pragma once

#include <span>
#include <string>

#include "core/io/numbers.hpp"

namespace tercet::plasma {

/// Fields may touch in these files, so 1.5-1 is two numbers.
inline std::optional<double> take_field(std::string_view& text) {
  return take_real(text, BareExponent::three_digits);
}

/// It follows the values, and not how a file spells them.
std::string digest_of(std::span<const double> numbers);

}  // namespace tercet::plasma
