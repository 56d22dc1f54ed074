// Tabulated bonded terms. The energy and its slope are each interpolated as given.
#pragma once

#include "md/manybody/hermite.hpp"
#include "md/system.hpp"

namespace tercet::md {

/// Appends a table's knots to `store`, and returns the parameters of the terms that use it: where
/// they begin, their number, and the ends of the range. A periodic one ends as it begins.
inline Parameters store_table(std::vector<double>& store, BondedTable table, bool periodic) {
  const auto start = static_cast<double>(store.size());
  for (Curve* const curve : {&table.energy, &table.slope}) {
    if (periodic) {
      // Two more points at each end give both ends the same derivative.
      const std::vector<double> given = curve->values;
      const double margin = 2 * curve->spacing();
      curve->values.insert(curve->values.begin(), given.end() - 3, given.end() - 1);
      curve->values.insert(curve->values.end(), given.begin() + 1, given.begin() + 3);
      curve->first -= margin;
      curve->last += margin;
    }
    for (const auto [value, step] : knots_of(*curve)) store.insert(store.end(), {value, step});
  }
  return {start, static_cast<double>(table.energy.values.size()), table.energy.first,
          table.energy.last};
}

TERCET_INLINE double end_of_table(const Parameters& p) { return p[3]; }

template <std::size_t N>
TERCET_INLINE Dual<N> tabulated(const double* store, const Parameters& p, const Dual<N>& x) {
  const auto* const knots =
      reinterpret_cast<const Hermite::Knot*>(store + static_cast<std::size_t>(p[0]));
  const auto count = static_cast<uint32_t>(p[1]);
  const Hermite energy{knots, count, p[2], p[3]};
  const Hermite slope{knots + count, count, p[2], p[3]};
  return x.through(energy(x.value).value, slope(x.value).value);
}

}  // namespace tercet::md
