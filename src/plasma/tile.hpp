#pragma once

#include <numeric>

#include "core/math.hpp"

namespace tercet::plasma {

inline constexpr int max_tile_threads = 128;
/// A tile with more threads than that is staged in shared memory, where the grid and the GPU allow.
inline constexpr int staged_tile_threads = 256;

/// The columns that the sweep takes together. It changes no bit of the results. A GPU gives a tile
/// to a block. A CPU takes whole rows in alpha, and walks along r with a strip of `theta`.
struct Tile {
  int alpha = 1, r = 1, theta = 1;

  /// For a GPU: the largest with these sides that has no more than `threads` columns.
  static Tile within(int threads, int alpha, int r) {
    alpha = lesser(alpha, threads);
    r = lesser(r, threads / alpha);
    return {alpha, r, lesser(threads / (alpha * r), 64)};
  }

  static Tile usual(bool on_gpu, int alpha_points, int theta_points) {
    if (!on_gpu) return {.theta = theta_points};
    return alpha_points > 1 ? within(staged_tile_threads, 16, 4) : unstaged(alpha_points);
  }

  static Tile unstaged(int alpha_points) {
    const int even_share = std::gcd(alpha_points, 32);
    const int alpha = even_share >= 8 ? even_share : lesser(alpha_points, 32);
    const int r = lesser(max_tile_threads / 2 / alpha, 8);
    return within(lesser(max_tile_threads, 4 * alpha * r), alpha, r);
  }

  [[nodiscard]] bool is_staged() const { return alpha * r * theta > max_tile_threads; }
};

}  // namespace tercet::plasma
