#pragma once

#include "plasma/tables.hpp"

namespace tercet::plasma {

/// One radial problem, solved by substituting forwards and then backwards. Either may take some of
/// the rows, from what the rows before them have left, and returns what it leaves. It stores its
/// results only if it `Writes`. A `share` of zero solves the problem without its right-hand side.
struct Band {
  using Carry = std::array<Complex, BandRow::reach>;

  const BandRow* rows;
  const Complex* charge;
  Complex* potential;
  std::ptrdiff_t stride;  ///< between points

  // NOLINTBEGIN(modernize-use-nodiscard): the last rows leave nothing that is needed.

  /// It carries the last three values.
  template <bool Writes>
  TERCET_INLINE Carry forwards(Span span, Carry carry, double share = 1) const {
    for (int i = span.first; i < span.end(); ++i) {
      const auto& [first, second, third] = rows[i].lower;
      const Complex rest = less_product(share * charge[i * stride], third, carry[2]);
      carry = {less_product(less_product(rest, second, carry[1]), first, carry[0]), carry[0],
               carry[1]};
      if (Writes) potential[i * stride] = carry[0];
    }
    return carry;
  }

  /// It carries what the rows so far add to the next three.
  template <bool Writes>
  TERCET_INLINE Carry backwards(Span span, Carry carry, double share = 1) const {
    for (int i = span.end() - 1; i >= span.first; --i) {
      const BandRow& row = rows[i];
      const Complex value = scaled_sum(share * row.inverse_pivot, potential[i * stride], carry[0]);
      carry = {less_product(carry[1], conjugate(row.lower[0]), value),
               less_product(carry[2], conjugate(row.lower[1]), value),
               less_product({}, conjugate(row.lower[2]), value)};
      if (Writes) potential[i * stride] = scaled_sum(row.direct, charge[i * stride], value);
    }
    return carry;
  }

  // NOLINTEND(modernize-use-nodiscard)
};

}  // namespace tercet::plasma
