// The shift at the seam and both Fourier sums multiply many short rows by one small matrix. Tensor
// cores do that in FP64 with an eighth of the loads that plain arithmetic needs.
#pragma once

#include "plasma/gpu/launch.cuh"
#include "plasma/gpu/vector.cuh"

namespace tercet::plasma {

using Pair = Vector<double, 2>;

/// A warp's part of a product with `rows` rows and `columns` columns, the latter even. Of each
/// strip of eight columns, a lane holds a pair in two of the rows. It reads the same pairs of the
/// inputs.
template <int Strips>
struct WarpTile {
  static constexpr int strips = Strips;
  static constexpr int batch = 4;  ///< strips of the inputs that are loaded together

  __host__ __device__ static int across(int columns) { return (columns - 1) / (8 * Strips) + 1; }
  __host__ __device__ static int count(int rows, int columns) {
    return (rows + 15) / 16 * across(columns);
  }

  __device__ static int warp() { return (blockIdx.x * kernels::block + threadIdx.x) / warp_size; }
  __device__ static int line() { return threadIdx.x % warp_size / 4; }
  __device__ static int pair() { return threadIdx.x % 4 * 2; }
  /// The lane's upper row for `half` 0, and its lower for 1.
  __device__ static int row(int tile, int columns, int half) {
    return tile / across(columns) * 16 + 8 * half + line();
  }
  __device__ static int first_column(int tile, int columns) {
    return tile % across(columns) * 8 * Strips;
  }

  /// `factors` are those of the lane's pair of inputs, in the strip's column `line()`.
  __device__ void add(int strip, const Pair (&inputs)[2], Pair factors) {
    add(strip, inputs[0][0], inputs[1][0], factors[0]);
    add(strip, inputs[0][1], inputs[1][1], factors[1]);
  }

  [[nodiscard]] __device__ Pair sum(int strip, int half) const {
    return std::bit_cast<Pair>(sums_[strip][half]);
  }

 private:
  /// Adds 16 x 4 values times 4 x 8 factors, of which each lane gives its own.
  __device__ void add(int strip, double upper, double lower, double factor) {
    double2& a = sums_[strip][0];
    double2& b = sums_[strip][1];
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
        "{%0,%1,%2,%3};"
        : "+d"(a.x), "+d"(a.y), "+d"(b.x), "+d"(b.y)
        : "d"(upper), "d"(lower), "d"(factor));
#elif __CUDA_ARCH__ >= 800
    const auto half = [factor](double2& sum, double value) {
      asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
          : "+d"(sum.x), "+d"(sum.y)
          : "d"(value), "d"(factor));
    };
    half(a, upper);
    half(b, lower);
#endif
  }

  double2 sums_[Strips][2] = {};
};

}  // namespace tercet::plasma
