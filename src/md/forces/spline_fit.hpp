#pragma once

#include <functional>
#include <vector>

#include "core/device/memory.hpp"
#include "md/forces/dual.hpp"
#include "md/forces/pair_forms.hpp"

namespace tercet::md {

/// Splines reach down to this share of the cutoff, and keep their first value below it.
inline constexpr double least_spline_share = 1. / 1024;
/// Keeps the wall of a potential finite in FP32. A force this large is an error anyway.
inline constexpr double largest_spline_value = 1e30;

/// The owner of Splines that share a cutoff.
template <class Real>
class SplineFit {
 public:
  explicit SplineFit(double cutoff);

  /// Fits a function of distance that holds within `range`. Returns the number of its table.
  Real add(double range, const std::function<Dual1(double)>& function);

  [[nodiscard]] bool empty() const { return intervals_.empty(); }
  [[nodiscard]] Splines<Real> view(Memory& memory) const;

 private:
  Splines<Real> splines_;
  std::vector<typename Splines<Real>::Interval> intervals_;
};

}  // namespace tercet::md
