#pragma once

#include "md/forces/dual.hpp"
#include "md/materials.hpp"

namespace tercet::md {

/// Joins equally spaced points by cubics, with a continuous slope.
struct Hermite {
  struct alignas(16) Knot {
    double value, step;  ///< the slope times the spacing
  };

  const Knot* knots = nullptr;
  uint32_t count = 0;
  double first = 0, last = 0;

  /// Beyond the ends, their cubics go on.
  [[nodiscard]] TERCET_INLINE Dual1 operator()(Dual1 x) const {
    const double per_unit = (count - 1) / (last - first);
    const double place = (x.value - first) * per_unit;
    const uint32_t k = place > 0 ? static_cast<uint32_t>(lesser(place, count - 2.)) : 0;
    const Knot a = knots[k];
    const Knot b = knots[k + 1];
    const double rise = b.value - a.value;
    return polynomial(x.through(place - k, per_unit), a.value, a.step,
                      3 * rise - 2 * a.step - b.step, a.step + b.step - 2 * rise);
  }
};

/// Each slope is that of the quartic through the five nearest points.
inline std::vector<Hermite::Knot> knots_of(const Curve& curve) {
  constexpr std::array<std::array<double, 5>, 5> twelfths{{{-25, 48, -36, 16, -3},
                                                           {-3, -10, 18, -6, 1},
                                                           {1, -8, 0, 8, -1},
                                                           {-1, 6, -18, 10, 3},
                                                           {3, -16, 36, -48, 25}}};
  const std::vector<double>& y = curve.values;
  std::vector<Hermite::Knot> knots;
  for (std::size_t k = 0; k < y.size(); ++k) {
    const std::size_t from = clamped<std::size_t>(k, 2, y.size() - 3) - 2;
    double step = 0;
    for (std::size_t n = 0; n < 5; ++n) step += twelfths[k - from][n] * y[from + n] / 12;
    knots.push_back({y[k], step});
  }
  return knots;
}

inline Hermite hermite_of(const Curve& curve, const Hermite::Knot* knots) {
  return {knots, static_cast<uint32_t>(curve.values.size()), curve.first, curve.last};
}

}  // namespace tercet::md
