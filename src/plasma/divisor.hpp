#pragma once

#include <bit>
#include <cstdint>

#include "core/device/portable.hpp"

namespace tercet::plasma {

/// Divides by a number that is known ahead with a product and a shift, as in Granlund and
/// Montgomery (1994). A GPU has no instruction for it, and takes thirty.
class Divisor {
 public:
  struct Division {
    int quotient, remainder;
  };

  Divisor() = default;
  /// `value` is positive.
  explicit Divisor(int value)
      : value_(value),
        shift_(31 + static_cast<unsigned>(std::bit_width(static_cast<unsigned>(value - 1)))),
        factor_(static_cast<uint32_t>(((uint64_t{1} << shift_) - 1) / static_cast<unsigned>(value) +
                                      1)) {}

  /// Exact for any `n` that is not negative.
  [[nodiscard]] TERCET_INLINE Division into(int n) const {
    const auto quotient = static_cast<int>(uint64_t{static_cast<uint32_t>(n)} * factor_ >> shift_);
    return {quotient, n - quotient * value_};
  }

 private:
  int value_ = 1;
  unsigned shift_ = 0;
  uint32_t factor_ = 1;
};

}  // namespace tercet::plasma
