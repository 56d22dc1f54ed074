#include "md/forces/spline_fit.hpp"

#include <algorithm>
#include <bit>

#include "core/device/memory.hpp"

namespace tercet::md {
namespace {

/// The coefficients of the cubic through four points, by divided differences.
template <class Real>
std::array<Real, 4> cubic_through(const std::array<double, 4>& t, std::array<double, 4> y) {
  for (double& value : y)
    value = std::isnan(value) ? largest_spline_value
                              : std::clamp(value, -largest_spline_value, largest_spline_value);
  for (std::size_t order = 1; order < 4; ++order) {
    for (std::size_t k = 3; k >= order; --k) y[k] = (y[k] - y[k - 1]) / (t[k] - t[k - order]);
  }
  for (std::size_t node = 3; node-- > 0;) {
    for (std::size_t k = node; k < 3; ++k) y[k] -= t[node] * y[k + 1];
  }
  return {Real(y[0]), Real(y[1]), Real(y[2]), Real(y[3])};
}

}  // namespace

template <class Real>
SplineFit<Real>::SplineFit(double cutoff) {
  const auto interval_of = [](double r) {
    return bits_of(static_cast<Real>(r * r)) >> Splines<Real>::shift;
  };
  splines_.first = interval_of(least_spline_share * cutoff);
  splines_.count = static_cast<uint32_t>(interval_of(cutoff) - splines_.first + 1);
}

template <class Real>
Real SplineFit<Real>::add(double range, const std::function<Dual1(double)>& function) {
  const double end = square(range);
  const auto start_of = [&](uint32_t interval) -> double {
    return std::bit_cast<Real>((splines_.first + interval) << Splines<Real>::shift);
  };
  for (uint32_t interval = 0; interval < splines_.count; ++interval) {
    const double start = start_of(interval);
    const double width = start_of(interval + 1) - start;
    // Chebyshev's nodes, in the part of the interval where the form holds.
    const double used = std::min((end - start) / width, 1.);
    if (used < 1e-6) {
      intervals_.emplace_back();
      continue;
    }
    std::array nodes{0.03806023374, 0.30865828382, 0.69134171618, 0.96193976626};
    std::array<double, 4> energy{};
    std::array<double, 4> force{};
    for (std::size_t k = 0; k < 4; ++k) {
      nodes[k] *= used;
      const double r = sqrt(start + nodes[k] * width);
      const Dual1 u = function(r);
      energy[k] = u.value;
      force[k] = -u.slope[0] / r;
    }
    intervals_.push_back({cubic_through<Real>(nodes, force), cubic_through<Real>(nodes, energy)});
  }
  const std::size_t tables = intervals_.size() / splines_.count;
  return static_cast<Real>(tables);
}

template <class Real>
Splines<Real> SplineFit<Real>::view(Memory& memory) const {
  Splines<Real> splines = splines_;
  splines.intervals = memory.upload(intervals_);
  return splines;
}

template class SplineFit<float>;
template class SplineFit<double>;

}  // namespace tercet::md
