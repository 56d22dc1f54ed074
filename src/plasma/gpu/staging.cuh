// How the staged sweep cuts the grid into tiles, and lays a tile out in shared memory.
#pragma once

#include <optional>

#include "plasma/gpu/launch.cuh"
#include "plasma/gpu/vector.cuh"
#include "plasma/tables.hpp"
#include "plasma/tile.hpp"

namespace tercet::plasma {

/// In bytes. There is a ring of slots, each for two neighbouring values of v. For either, a slot
/// holds the tile's rows with their ghosts in r and theta, the chunks beyond each row's ends, and
/// the base state. Each site's part of the tables comes last.
struct Slots {
  static constexpr int chunk = 16;
  static constexpr int cells = ghosts;  ///< so the stencil in v ends in the next slot
  static constexpr int count = 4;       ///< two are read, and the others are on their way
  static constexpr int table_row = cells * (sizeof(double) + sizeof(Background));

  /// `tile` counts threads, each with a chunk.
  Slots(dim3 tile, bool has_ends, bool has_base)
      : row(tile.x * chunk),
        plane((tile.y + 2 * ghosts) * row),
        first_end((tile.z + 2 * ghosts) * plane),
        base(whole_lines(first_end + (has_ends ? 2 * tile.y * tile.z * chunk : 0))),
        cell(whole_lines(base + (has_base ? tile.y * tile.z * row : 0))),
        slot(whole_lines(cells * cell + tile.y * tile.z * table_row)),
        bytes(count * slot) {}

  int row, plane, first_end, base, cell, slot, bytes;

  /// A copy that is not aligned as its source is fetches every sector twice.
  static int whole_lines(int bytes) { return (bytes + 127) / 128 * 128; }

  [[nodiscard]] __device__ int after(int at) const { return at + slot == bytes ? 0 : at + slot; }
  __device__ static int site() { return threadIdx.z * blockDim.y + threadIdx.y; }
  __device__ static int thread() { return site() * blockDim.x + threadIdx.x; }
  [[nodiscard]] __device__ int own_base() const { return base + thread() * chunk; }
  [[nodiscard]] __device__ int own_tables() const { return cells * cell + site() * table_row; }
};

struct Staging {
  static constexpr int most_copies = 4;  ///< of the state that is differentiated, by one thread

  /// `tile` counts threads, of which a row has `packs`.
  Staging(const Grid& grid, Span planes, dim3 tile, int packs, bool has_base)
      : planes(planes),
        tile(tile),
        tiles(packs / tile.x, tiles_over(planes.count, tile.z), tiles_over(grid.r.count, tile.y)),
        count(tiles.x * tiles.y * tiles.z * grid.mu),
        threads(tile.x * tile.y * tile.z),
        ends(tiles.x == 1 ? 0 : 2 * tile.y * tile.z),
        copies(threads + 2 * ghosts * (tile.y + tile.z) * tile.x + ends),
        slots(tile, ends > 0, has_base) {}

  Span planes;
  dim3 tile;
  dim3 tiles;  ///< in alpha, theta and r, which is their order
  unsigned count;
  int threads;
  int ends;  ///< none if the rows are whole, and wrap around
  int copies;
  Slots slots;

  /// Of a chunk in a slot, counted from the tile's first.
  [[nodiscard]] __device__ int place(int pack, int i, int j) const {
    const int across = tile.x;
    const int row = (j + ghosts) * slots.plane + (i + ghosts) * slots.row;
    if (pack >= 0 && pack < across) return row + pack * Slots::chunk;
    if (ends == 0) return row + (pack < 0 ? slots.row - Slots::chunk : 0);
    return slots.first_end + (2 * (j * tile.y + i) + (pack < 0 ? 1 : 0)) * Slots::chunk;
  }

  /// The chunk of a thread's copy `turn`: its own, then those of the ghosts in r and in theta, and
  /// then those beyond the rows' ends.
  [[nodiscard]] __device__ int3 copied(int turn) const {
    if (turn == 0) return make_int3(threadIdx.x, threadIdx.y, threadIdx.z);
    const auto beyond = [](unsigned ghost, unsigned count) {
      return static_cast<int>(ghost < ghosts ? ghost : ghost + count) - ghosts;
    };
    const unsigned site = ((turn - 1) * tile.z + threadIdx.z) * tile.y + threadIdx.y;
    const unsigned line = site / (2 * ghosts);
    const unsigned ghost = site % (2 * ghosts);
    if (line < tile.z) return make_int3(threadIdx.x, beyond(ghost, tile.y), line);
    if (line < tile.z + tile.y) return make_int3(threadIdx.x, line - tile.z, beyond(ghost, tile.z));
    const unsigned end = (site - 2 * ghosts * (tile.y + tile.z)) * tile.x + threadIdx.x;
    return make_int3(end % 2 == 0 ? static_cast<int>(tile.x) : -1, end / 2 % tile.y,
                     end / 2 / tile.y);
  }
};

/// A thread's place in one of the tiles.
template <class V>
struct TilePlace {
  Column corner, column;
  bool inside;  ///< those past the grid's end help to copy, and keep no result

  __device__ TilePlace(const Grid& grid, const Staging& layout, unsigned tile) {
    const auto take = [&](unsigned count) {
      const unsigned taken = tile % count;
      tile /= count;
      return taken;
    };
    const int alpha = take(layout.tiles.x) * blockDim.x * Pack<V>::width;
    const int first_j = layout.planes.first + take(layout.tiles.y) * blockDim.z;
    const int first_i = take(layout.tiles.z) * blockDim.y;
    corner = {grid.site(tile, first_j, first_i), alpha};
    const int j = first_j + threadIdx.z;
    const int i = first_i + threadIdx.y;
    inside = j < layout.planes.end() && i < grid.r.count;
    column = {grid.site(tile, lesser(j, layout.planes.end() - 1), lesser(i, grid.r.count - 1)),
              alpha + static_cast<int>(threadIdx.x) * Pack<V>::width};
  }
};

/// The nearest to `shape` that suits the grid, if any does and fits in `room` bytes.
template <class Real>
std::optional<Staging> staging_for(const Grid& grid, Tile shape, Span planes, bool has_base,
                                   int room) {
  using V = Chunk<Real>;
  if (grid.alpha.count % Pack<V>::width != 0) return {};
  int across = lesser(shape.alpha, 32);
  while (packs<V>(grid) % across != 0) --across;
  if (size_of(across, Slots::chunk) < Slots::cells * sizeof(BasicBackground<Real>)) return {};
  const int theta = lesser(shape.theta, planes.count);
  const int threads = shape.alpha * shape.r * shape.theta;
  const Staging layout(grid, planes,
                       dim3(across, lesser(threads / (across * theta), grid.r.count), theta),
                       packs<V>(grid), has_base);
  const bool fits = layout.slots.bytes <= room && grid.v.count >= Slots::count * Slots::cells &&
                    layout.copies <= Staging::most_copies * layout.threads &&
                    size_of(theta + ghosts, grid.plane(), grid.by_cell(1)) <= INT32_MAX;
  return fits ? std::optional(layout) : std::nullopt;
}

}  // namespace tercet::plasma
