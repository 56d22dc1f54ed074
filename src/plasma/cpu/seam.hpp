// The seam's convolution in half the arithmetic, for a CPU. The sum and the difference of a row's
// two halves do not mix under a shift, so each is a convolution of half the length.
#pragma once

#include <vector>

#include "plasma/cpu/pack.hpp"
#include "plasma/vlasov/seam.hpp"

namespace tercet::plasma {

/// One thread's work space.
template <class V>
class FoldedShift {
 public:
  static bool suits(const Grid& grid) { return grid.alpha.count % (2 * span) == 0; }

  explicit FoldedShift(const Grid& grid)
      : half_(grid.alpha.count / 2),
        weights_(size_of(4, half_)),
        folded_(size_of(2, height, half_)) {}

  /// `weights[d]` is for the difference d in alpha, of either sign.
  template <class Real>
  void shift(const double* weights, const Real* from, Real* to, int rows) {
    const std::ptrdiff_t length = 2 * half_;
    fold(weights - half_, weights, length, 0.5, weights_.data());
    for (int first = 0; first < rows; first += height) {
      const int count = lesser(height, rows - first);
      std::ptrdiff_t ahead = (first + count) * length;
      for (int k = 0; k < count; ++k) {
        const Real* row = from + (first + k) * length;
        fold(row, row + half_, half_, 1, folded_.data() + k * length);
      }
      for (int alpha = 0; alpha < half_; alpha += span) {
        // The next rows are fetched meanwhile, in order. A ghost site follows the last.
        for (int n = 0; n < 2 * height; ++n, ahead += span) {
          Pack<V>::prefetch(from + ahead);
          Pack<V>::prefetch(to + ahead);
        }
        const Block even = convolve(0, alpha);
        const Block odd = convolve(1, alpha);
        for (int n = 0; n < 2 * count; ++n) {
          Real* const cell = to + (first + n / 2) * length + (alpha + n % 2 * width);
          store(cell, at(even, n) + at(odd, n));
          store(cell + half_, at(even, n) - at(odd, n));
        }
      }
    }
  }

 private:
  static constexpr int width = Pack<V>::width;
  static constexpr int span = 2 * width;  ///< of a block, in alpha
  static constexpr int height = 4;
  using Block = std::array<V, size_of(2, height)>;  ///< two packs of each row

  /// Writes `count` sums, and then as many differences.
  template <class Real>
  static void fold(const Real* a, const Real* b, std::ptrdiff_t count, double factor, double* to) {
    for (std::ptrdiff_t n = 0; n < count; n += width) {
      store(to + n, V(factor) * (load<V>(a + n) + load<V>(b + n)));
      store(to + count + n, V(factor) * (load<V>(a + n) - load<V>(b + n)));
    }
  }

  /// Of the sums for `part` 0, and of the differences for 1.
  [[nodiscard]] Block convolve(int part, int alpha) const {
    const double* weights = weights_.data() + (2 * part + 1) * half_ + alpha;
    const double* values = folded_.data() + part * half_;
    Block sums{};
    for (int b = 0; b < half_; ++b) {
      TERCET_UNROLL
      for (int n = 0; n < 2 * height; ++n) {
        at(sums, n) = fused(load<V>(weights + (n % 2 * width - b)),
                            V(values[2 * half_ * (n / 2) + b]), at(sums, n));
      }
    }
    return sums;
  }

  std::ptrdiff_t half_;
  std::vector<double> weights_, folded_;
};

}  // namespace tercet::plasma
