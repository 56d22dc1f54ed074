// Numbers as C and Fortran write them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tercet {

/// When a sign and digits with no letter before them are an exponent. Fortran drops the letter to
/// make room for a third digit, as in 1.5-100, and reads 1.5-1 too.
enum class BareExponent : uint8_t { three_digits_after_point, three_digits, any };

/// Takes a number from the front of `text`, even one that touches the next. It is NaN for an
/// overflow, for NaN and Inf, and for a field of asterisks.
std::optional<double> take_real(std::string_view& text, BareExponent bare);

}  // namespace tercet
