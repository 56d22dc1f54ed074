// The sweep at the pace of the memory. A block fills a multiprocessor, and marches a tile along v.
// Its threads copy the tile's cells, with their neighbours, into shared memory some steps ahead.
#pragma once

#include <optional>

#include "plasma/gpu/launch.cuh"
#include "plasma/gpu/vector.cuh"
#include "plasma/tile.hpp"
#include "plasma/vlasov/march.hpp"

namespace tercet::plasma {

/// The layout of shared memory, in bytes. There are two rings of slots, one slot for each v. A box
/// holds the tile's rows with their ghosts in r and theta, and then the chunks beyond each row's
/// ends. A tray holds what each thread alone reads, and then each site's row of the tables.
struct Staging {
  static constexpr int chunk = 16;
  static constexpr int table_row = 3 * chunk;
  static constexpr int most_copies = 4;  ///< into a box, by one thread
  static constexpr int lead = 4;         ///< the slots that are on their way

  /// `tile` counts threads, each with a chunk.
  Staging(dim3 tile, int packs, int earlier_states)
      : tile(tile),
        threads(tile.x * tile.y * tile.z),
        ends(static_cast<int>(tile.x) == packs ? 0 : 2 * tile.y * tile.z),
        copies(threads + 2 * ghosts * (tile.y + tile.z) * tile.x + ends),
        row(tile.x * chunk),
        plane((tile.y + 2 * ghosts) * row),
        first_end((tile.z + 2 * ghosts) * plane),
        box(whole_lines(first_end + ends * chunk)),
        tables(earlier_states * threads * chunk),
        tray(whole_lines(tables + tile.y * tile.z * table_row)) {}

  dim3 tile;
  int threads;
  int ends;  ///< none if the rows are whole, and wrap around
  int copies;
  int row, plane, first_end, box, tables, tray;
  int resident = 0;  ///< blocks on the whole GPU

  /// A copy that is not aligned as its source is fetches every sector twice.
  static int whole_lines(int bytes) { return (bytes + 127) / 128 * 128; }

  [[nodiscard]] TERCET_INLINE int boxes() const { return (lead + 1 + ghosts) * box; }
  [[nodiscard]] TERCET_INLINE int trays() const { return (lead + 1) * tray; }

  /// Of a chunk in a box, counted from the tile's first.
  [[nodiscard]] __device__ int place(int pack, int i, int j) const {
    const int across = tile.x;
    if (pack >= 0 && pack < across) return (j + ghosts) * plane + (i + ghosts) * row + pack * chunk;
    if (ends == 0) return (j + ghosts) * plane + (i + ghosts) * row + (pack < 0 ? row - chunk : 0);
    return first_end + (2 * (j * tile.y + i) + (pack < 0 ? 1 : 0)) * chunk;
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

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800

/// A place in a ring of slots.
struct Slot {
  int at, size, end;

  __device__ void next() { at = at + size == end ? 0 : at + size; }
};

/// One thread's part in filling the slots.
template <unsigned Stage, class Real>
class Stager {
  using V = Chunk<Real>;

 public:
  /// `corner` is the tile's first column, and `column` the thread's own.
  __device__ Stager(const Tables& tables, const State& state, const Staging& layout,
                    const Column& corner, const Column& column, unsigned shared)
      : layout_(layout),
        f_(state.cells<Real>().f),
        speeds_(tables.grid.v.count),
        row_(tables.grid.alpha.count),
        shared_(shared),
        box_{0, layout.box, layout.boxes()},
        tray_{0, layout.tray, layout.trays()},
        corner_(f_[Stage] + tables.grid.by_cell(corner.index)),
        own_(tables.grid.by_cell(column.index) + column.alpha) {
    const Grid& grid = tables.grid;
    TERCET_UNROLL
    for (int n = 0; n < Staging::most_copies; ++n) {
      const int copy = thread() + n * layout.threads;
      const auto [pack, i, j] = layout.copied(n);
      const bool exists = copy < layout.copies && corner.r + i < grid.r.count + ghosts &&
                          corner.theta + j < grid.theta.count + ghosts;
      const int alpha = corner.alpha + pack * Pack<V>::width;
      const int within = alpha < 0 ? alpha + row_ : alpha < row_ ? alpha : 0;
      from_[n] = (j * grid.plane() + i) * speeds_ * row_ + within;
      to_[n] = exists ? layout.place(pack, i, j) : -1;
    }
    // The first threads of a site fetch its tables: the source, and the background by chunks.
    const std::ptrdiff_t first = grid.by_v(column.index);
    table_ = threadIdx.x == 0
                 ? reinterpret_cast<const char*>(state.source + first)
                 : reinterpret_cast<const char*>(tables.background_in<Real>() + first) +
                       (threadIdx.x - 1) * Staging::chunk;
  }

  __device__ static int site() { return threadIdx.z * blockDim.y + threadIdx.y; }
  __device__ static int thread() { return site() * blockDim.x + threadIdx.x; }

  /// Starts the copies for the next box, and for the tray of the cell that first needs that box.
  __device__ void fetch() {
    if (next_ < speeds_) fetch_box();
    if (next_ >= ghosts && next_ < speeds_ + ghosts) fetch_tray();
    ++next_;
    asm volatile("cp.async.commit_group;" ::: "memory");
  }

  /// Until the whole block has finished with its slots, and has the next.
  __device__ void wait() const {
    asm volatile("cp.async.wait_group %0;" ::"n"(Staging::lead - 1) : "memory");
    __syncthreads();
  }

 private:
  /// With a predicate, where a branch would split the warp.
  __device__ static void copy(unsigned to, const void* from, bool wanted = true) {
    asm volatile(
        "{.reg .pred p; setp.ne.b32 p, %2, 0; @p cp.async.cg.shared.global [%0], [%1], 16;}" ::"r"(
            to),
        "l"(from), "r"(wanted ? 1 : 0)
        : "memory");
  }
  __device__ static void copy_double(unsigned to, const void* from, bool wanted) {
    asm volatile(
        "{.reg .pred p; setp.ne.b32 p, %2, 0; @p cp.async.ca.shared.global [%0], [%1], 8;}" ::"r"(
            to),
        "l"(from), "r"(wanted ? 1 : 0)
        : "memory");
  }

  __device__ void fetch_box() {
    TERCET_UNROLL
    for (int n = 0; n < Staging::most_copies; ++n) {
      copy(shared_ + box_.at + to_[n], corner_ + from_[n], to_[n] >= 0);
    }
    corner_ += row_;
    box_.next();
  }

  __device__ void fetch_tray() {
    const unsigned tray = shared_ + layout_.boxes() + tray_.at;
    TERCET_UNROLL
    for (unsigned state = 0; state < 3; ++state) {
      if (!March<Stage, V>::reads(state)) continue;
      copy(tray + (state * layout_.threads + thread()) * Staging::chunk, f_[state] + own_);
    }
    const unsigned row =
        tray + layout_.tables + site() * Staging::table_row + threadIdx.x * Staging::chunk;
    copy_double(row, table_, threadIdx.x == 0);
    copy(row, table_, threadIdx.x - 1 < sizeof(BasicBackground<Real>) / Staging::chunk);
    table_ += threadIdx.x == 0 ? sizeof(double) : sizeof(BasicBackground<Real>);
    own_ += row_;
    tray_.next();
  }

  const Staging& layout_;
  const std::array<Real*, 4>& f_;
  int speeds_, row_;
  unsigned shared_;
  Slot box_, tray_;
  const Real* corner_;
  std::ptrdiff_t own_;
  const char* table_;
  int from_[Staging::most_copies], to_[Staging::most_copies];
  int next_ = 0;
};

/// What a thread finds in the slots.
template <unsigned Stage, class Real>
class Staged {
  using V = Chunk<Real>;
  using Inputs = March<Stage, V>::Inputs;

 public:
  __device__ Staged(const Staging& layout, const char* shared)
      : layout_(layout),
        own_(shared + layout.place(threadIdx.x, threadIdx.y, threadIdx.z)),
        before_(shared + layout.place(threadIdx.x - 1, threadIdx.y, threadIdx.z)),
        after_(shared + layout.place(threadIdx.x + 1, threadIdx.y, threadIdx.z)),
        trays_(shared + layout.boxes()),
        now_{0, layout.box, layout.boxes()},
        ahead_{ghosts * layout.box, layout.box, layout.boxes()},
        tray_{0, layout.tray, layout.trays()} {}

  /// As March::start.
  [[nodiscard]] __device__ Five<V> start() const {
    return {{V(0), V(0), V(0), in<V>(own_), in<V>(own_ + layout_.box)}};
  }

  /// As March::fetch, for the next cell.
  __device__ Inputs take(const Five<V>& v, bool has_ahead) {
    const char* const here = own_ + now_.at;
    const char* const tray = trays_ + tray_.at;
    const char* const row =
        tray + layout_.tables + Stager<Stage, Real>::site() * Staging::table_row;
    const V ahead = has_ahead ? in<V>(own_ + ahead_.at) : V(0);
    const auto along = [&](int stride) {
      return Five<V>::from(
          [&](int offset) { return offset == 0 ? v[1] : in<V>(here + offset * stride); });
    };
    const auto earlier = [&](unsigned state) {
      const int place = state * layout_.threads + Stager<Stage, Real>::thread();
      return March<Stage, V>::reads(state) ? in<V>(tray + place * Staging::chunk) : v[1];
    };
    const Five<V> around =
        Pack<V>::between(in<V>(before_ + now_.at), v[1], in<V>(after_ + now_.at));
    now_.next();
    ahead_.next();
    tray_.next();
    return {along(layout_.row),
            along(layout_.plane),
            around,
            {{v[-1], v[0], v[1], v[2], ahead}},
            {earlier(0), earlier(1), earlier(2)},
            in<BasicBackground<Real>>(row + Staging::chunk),
            in<double>(row)};
  }

 private:
  template <class T>
  __device__ static const T& in(const char* place) {
    return *reinterpret_cast<const T*>(place);
  }

  const Staging& layout_;
  const char *own_, *before_, *after_, *trays_;
  Slot now_, ahead_, tray_;
};

/// A thread's place in one of the tiles.
template <class V>
struct TilePlace {
  Column corner, column;
  bool inside;  ///< those past the grid's end help to copy, and keep no result

  __device__ TilePlace(const Grid& grid, Span planes, uint3 tile) {
    const unsigned across = packs<V>(grid) / blockDim.x;
    corner = {grid.site(tile.z, planes.first + tile.x / across * blockDim.z, tile.y * blockDim.y),
              static_cast<int>(tile.x % across * blockDim.x * Pack<V>::width)};
    const int j = corner.theta + threadIdx.z;
    const int i = corner.r + threadIdx.y;
    inside = j < planes.end() && i < grid.r.count;
    column = {grid.site(corner.mu, lesser(j, planes.end() - 1), lesser(i, grid.r.count - 1)),
              corner.alpha + static_cast<int>(threadIdx.x) * Pack<V>::width};
  }
};

/// The block that takes this one's place then waits less for its stencil.
template <class Real>
__device__ void ask_for_next_flow(const Grid& grid, const State& state, const Staging& layout,
                                  Span planes) {
  const unsigned next =
      (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x + layout.resident;
  const uint3 tile{next % gridDim.x, next / gridDim.x % gridDim.y, next / gridDim.x / gridDim.y};
  if (tile.z >= gridDim.z) return;
  const Column column = TilePlace<Chunk<Real>>(grid, planes, tile).column;
  const auto& [r, theta, alpha, force, force_by_v] = state.cells<Real>().flow;
  for (const Real* part : {r, theta, alpha, force, force_by_v})
    prefetch(part + grid.by_alpha(column.index) + column.alpha);
}

#endif

/// Blocks that follow each other are neighbours, and find each other's cells in the second cache.
template <unsigned Stage, class Real>
__global__ __launch_bounds__(staged_tile_threads, 1) void sweep_staged(
    Guard guard, const __grid_constant__ Tables tables, const __grid_constant__ State state,
    const __grid_constant__ Staging layout, Span planes, Real* to) {
#if __CUDA_ARCH__ >= 800
  using V = Chunk<Real>;
  extern __shared__ __align__(128) char shared[];
  const Grid& grid = tables.grid;
  const auto [corner, column, inside] = TilePlace<V>(grid, planes, blockIdx);

  if (guard.closed()) return;
  Stager<Stage, Real> stager(tables, state, layout, corner, column,
                             static_cast<unsigned>(__cvta_generic_to_shared(shared)));
  // The stencil's own loads should not queue behind more than the first cell needs.
#pragma unroll 1
  for (int k = 0; k <= ghosts; ++k) stager.fetch();
  March<Stage, V> march(tables, state, column, to);
#pragma unroll 1
  for (int k = 1; k < Staging::lead; ++k) stager.fetch();
  Staged<Stage, Real> staged(layout, shared);
  stager.wait();
  Five<V> window = staged.start();
  // Five turns bring the window back to the same registers.
#pragma unroll 5
  for (int k = 0; k < grid.v.count; ++k) {
    stager.fetch();
    const auto inputs = staged.take(window, k + ghosts < grid.v.count);
    const V next = march.advance(inputs);
    if (inside) march.put(k, next);
    window = inputs.v;
    stager.wait();
  }
  ask_for_next_flow<Real>(grid, state, layout, planes);
  if (inside) march.finish(grid, state, column);
#endif
}

/// The nearest to `shape` that suits the grid, if any does and fits in `room` bytes.
template <unsigned Stage, class Real>
std::optional<Staging> staging_for(const Grid& grid, Tile shape, int planes, int room) {
  using V = Chunk<Real>;
  if (grid.alpha.count % Pack<V>::width != 0) return {};
  int across = lesser(shape.alpha, 32);
  while (packs<V>(grid) % across != 0) --across;
  if (size_of(across - 1, Staging::chunk) < sizeof(BasicBackground<Real>)) return {};
  const int theta = lesser(shape.theta, planes);
  const int threads = shape.alpha * shape.r * shape.theta;
  Staging layout(dim3(across, lesser(threads / (across * theta), grid.r.count), theta),
                 packs<V>(grid),
                 Stage == 3  ? 3
                 : Stage > 0 ? 1
                             : 0);
  const bool fits = layout.boxes() + layout.trays() <= room &&
                    layout.copies <= Staging::most_copies * layout.threads &&
                    size_of(theta + ghosts, grid.plane(), grid.by_cell(1)) <= INT32_MAX;
  return fits ? std::optional(layout) : std::nullopt;
}

/// False if it cannot.
template <unsigned Stage, class Real>
bool sweep_by_stages(GpuExecutor& executor, const Tables& tables, const State& state, Tile shape,
                     Span planes, Real* to) {
  constexpr auto kernel = sweep_staged<Stage, Real>;
  static const int room = is_for_ampere(kernel) ? claim_shared_memory(kernel) : 0;
  const Grid& grid = tables.grid;
  std::optional<Staging> layout = staging_for<Stage, Real>(grid, shape, planes.count, room);
  if (!layout) return false;
  layout->resident = executor.multiprocessors();
  const dim3& tile = layout->tile;
  const dim3 blocks(packs<Chunk<Real>>(grid) / tile.x * tiles_over(planes.count, tile.z),
                    tiles_over(grid.r.count, tile.y), grid.mu);
  executor.launch_sharing(kernel, blocks, tile, layout->boxes() + layout->trays(), tables, state,
                          *layout, planes, to);
  return true;
}

}  // namespace tercet::plasma
