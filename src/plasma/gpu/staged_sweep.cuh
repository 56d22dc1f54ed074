// The sweep at the pace of the memory. A block fills a multiprocessor, and marches tile after tile
// along v. Its threads copy the cells, with their neighbours, into shared memory some steps ahead.
#pragma once

#include "plasma/gpu/staging.cuh"
#include "plasma/vlasov/march.hpp"

namespace tercet::plasma {

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800

/// One thread's part in filling the slots.
template <unsigned Stage, class Real>
class Stager {
  using V = Chunk<Real>;

 public:
  __device__ Stager(const Tables& tables, const State& state, const Staging& layout,
                    const char* shared)
      : tables_(tables),
        state_(state),
        cells_(state.cells<Real>()),
        layout_(layout),
        slots_(layout.slots),
        shared_(static_cast<unsigned>(__cvta_generic_to_shared(shared))) {}

  /// Turns to the first cells of a tile, or to nothing past the last.
  __device__ void aim_at(unsigned tile) {
    has_tile_ = tile < layout_.count;
    if (!has_tile_) return;
    const Grid& grid = tables_.grid;
    const int row = grid.alpha.count;
    const auto [corner, column, inside] = TilePlace<V>(grid, layout_, tile);
    corner_ = cells_.f[Stage] + grid.by_cell(corner.index);
    own_ = grid.by_cell(column.index) + column.alpha;
    TERCET_UNROLL
    for (int n = 0; n < Staging::most_copies; ++n) {
      const auto [pack, i, j] = layout_.copied(n);
      const bool exists = Slots::thread() + n * layout_.threads < layout_.copies &&
                          corner.r + i < grid.r.count + ghosts &&
                          corner.theta + j < grid.theta.count + ghosts;
      const int alpha = corner.alpha + pack * Pack<V>::width;
      const int within = alpha < 0 ? alpha + row : alpha < row ? alpha : 0;
      // Past a wall all is zero, so one site there serves the whole tile.
      const int wall = (i < 0 ? -1 : grid.r.count) - corner.r;
      const int sites = grid.r.holds(corner.r + i) ? j * grid.plane() + i : wall;
      from_[n] = sites * grid.v.count * row + within;
      to_[n] = exists ? layout_.place(pack, i, j) : -1;
    }
    tables_at_ = column.index * grid.v.count;
    const auto& [r, theta, alpha, force, force_by_v] = cells_.flow;
    for (const Real* part : {r, theta, alpha, force, force_by_v})
      prefetch(part + grid.by_alpha(column.index) + column.alpha);
  }

  /// Starts the copies of the next cells.
  __device__ void fetch(int slot) {
    if (has_tile_) fill(shared_ + slot);
    asm volatile("cp.async.commit_group;" ::: "memory");
  }

  /// Until the whole block has finished with a slot, and has the next two.
  __device__ static void wait() {
    asm volatile("cp.async.wait_group %0;" ::"n"(Slots::count - 3) : "memory");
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

  /// An odd count in v ends with a cell of the next site, which nothing reads.
  __device__ void fill(unsigned slot) {
    TERCET_UNROLL
    for (int cell = 0; cell < Slots::cells; ++cell) {
      const unsigned first = slot + cell * slots_.cell;
      TERCET_UNROLL
      for (int n = 0; n < Staging::most_copies; ++n)
        copy(first + to_[n], corner_ + from_[n], to_[n] >= 0);
      if constexpr (March<Stage, V>::reads_base)
        copy(first + slots_.own_base(), March<Stage, V>::base_of(cells_) + own_);
      corner_ += tables_.grid.alpha.count;
      own_ += tables_.grid.alpha.count;
    }
    // The first threads of a site fetch its tables: the source, and the background by chunks.
    const unsigned row = slot + slots_.own_tables();
    const unsigned lane = threadIdx.x;
    copy_double(row + lane * sizeof(double), state_.source + (tables_at_ + lane),
                lane < Slots::cells);
    copy(row + Slots::cells * sizeof(double) + lane * Slots::chunk,
         reinterpret_cast<const V*>(tables_.background_in<Real>() + tables_at_) + lane,
         lane < Slots::cells * sizeof(BasicBackground<Real>) / Slots::chunk);
    tables_at_ += Slots::cells;
  }

  const Tables& tables_;
  const State& state_;
  const Cells<Real>& cells_;
  const Staging& layout_;
  const Slots& slots_;
  unsigned shared_;
  bool has_tile_;
  const Real* corner_;
  std::ptrdiff_t own_;
  unsigned tables_at_;
  int from_[Staging::most_copies], to_[Staging::most_copies];
};

/// What a thread finds in the slots.
template <unsigned Stage, class Real>
class Staged {
  using V = Chunk<Real>;
  using Inputs = March<Stage, V>::Inputs;

 public:
  __device__ Staged(const Staging& layout, const char* shared)
      : slots_(layout.slots),
        shared_(shared),
        own_(layout.place(threadIdx.x, threadIdx.y, threadIdx.z)),
        before_(layout.place(threadIdx.x - 1, threadIdx.y, threadIdx.z)),
        after_(layout.place(threadIdx.x + 1, threadIdx.y, threadIdx.z)),
        spent_(slots_.bytes - slots_.slot),
        next_(slots_.slot) {}

  /// As March::start.
  [[nodiscard]] __device__ Five<V> start() const {
    return {{V(0), V(0), V(0), in<V>(now_ + own_), in<V>(now_ + own_ + slots_.cell)}};
  }

  /// As March::fetch, for a `cell` of the present slot.
  __device__ Inputs take(int cell, const Five<V>& v, bool has_ahead) const {
    const auto chunk = [&](int place) { return in<V>(place + cell * slots_.cell); };
    const auto along = [&](int stride) {
      return Five<V>::from(
          [&](int offset) { return offset == 0 ? v[1] : chunk(now_ + own_ + offset * stride); });
    };
    const int tables = now_ + slots_.own_tables();
    return {along(slots_.row),
            along(slots_.plane),
            Pack<V>::between(chunk(now_ + before_), v[1], chunk(now_ + after_)),
            {{v[-1], v[0], v[1], v[2], has_ahead ? chunk(next_ + own_) : V(0)}},
            March<Stage, V>::reads_base ? chunk(now_ + slots_.own_base()) : v[1],
            in<BasicBackground<Real>>(tables + Slots::cells * sizeof(double), cell),
            in<double>(tables, cell)};
  }

  /// The slot before the present one, which may be filled again.
  [[nodiscard]] __device__ int spent() const { return spent_; }

  __device__ void move_on() {
    spent_ = now_;
    now_ = next_;
    next_ = slots_.after(next_);
  }

 private:
  template <class T>
  [[nodiscard]] __device__ const T& in(int place, int index = 0) const {
    return reinterpret_cast<const T*>(shared_ + place)[index];
  }

  const Slots& slots_;
  const char* shared_;
  int own_, before_, after_;    ///< within a slot
  int spent_, now_ = 0, next_;  ///< slots
};

#endif

/// Blocks that run together have neighbouring tiles, and find each other's cells in the second
/// cache.
template <unsigned Stage, class Real>
__global__ __launch_bounds__(staged_tile_threads, 1) void sweep_staged(
    Guard guard, const __grid_constant__ Tables tables, const __grid_constant__ State state,
    const __grid_constant__ Staging layout, unsigned* tickets, Real* to) {
#if __CUDA_ARCH__ >= 800
  if (guard.closed()) return;
  using V = Chunk<Real>;
  extern __shared__ __align__(128) char shared[];
  const Grid& grid = tables.grid;
  const Slots& slots = layout.slots;
  Stager<Stage, Real> stager(tables, state, layout, shared);
  Staged<Stage, Real> staged(layout, shared);
  stager.aim_at(blockIdx.x);
#pragma unroll 1
  for (int n = 0; n < Slots::count - 1; ++n) stager.fetch(n * slots.slot);
  // Tiles are drawn in order, which keeps neighbours in step. The last draw resets the counter.
  unsigned& drawn = *reinterpret_cast<unsigned*>(shared + slots.bytes);
  for (unsigned tile = blockIdx.x; tile < layout.count;) {
    const unsigned ticket = Slots::thread() == 0 ? atomicInc(tickets, layout.count - 1) : 0;
    const auto [corner, column, inside] = TilePlace<V>(grid, layout, tile);
    March<Stage, V> march(tables, state, column, to);
    if (Slots::thread() == 0) drawn = gridDim.x + ticket;
    stager.wait();
    Five<V> window = staged.start();
    int k = 0;
    const auto march_through_slot = [&, inside = inside](int cells, bool is_last) {
      stager.fetch(staged.spent());
      TERCET_UNROLL
      for (int cell = 0; cell < cells; ++cell, ++k) {
        const auto inputs = staged.take(cell, window, !is_last || k + ghosts < grid.v.count);
        const auto outputs = march.advance(inputs);
        if (inside) march.put(k, outputs);
        window = inputs.v;
      }
      staged.move_on();
      stager.wait();
    };
    // During the last slots, the next tile's first are fetched.
#pragma unroll 1
    while (k + (Slots::count - 1) * Slots::cells < grid.v.count)
      march_through_slot(Slots::cells, false);
    tile = drawn;
    stager.aim_at(tile);
#pragma unroll 1
    while (k + Slots::cells <= grid.v.count) march_through_slot(Slots::cells, true);
    if (k < grid.v.count) march_through_slot(1, true);
    if (inside) march.finish(grid, state, column);
  }
#endif
}

/// False if it cannot.
template <unsigned Stage, class Real>
bool sweep_by_stages(GpuExecutor& executor, const Tables& tables, const State& state, Tile shape,
                     Span planes, Real* to) {
  constexpr auto kernel = sweep_staged<Stage, Real>;
  static const int room = is_for_ampere(kernel) ? claim_shared_memory(kernel) : 0;
  const auto layout = staging_for<Real>(tables.grid, shape, planes, March<Stage, Real>::reads_base,
                                        room - Slots::chunk);
  if (!layout) return false;
  // Lasting blocks would keep the urgent work of an exchange waiting.
  const unsigned blocks =
      tables.grid.exchanges ? layout->count : lesser(layout->count, executor.multiprocessors());
  // The edges are swept one after the other, but beside the inner planes.
  const bool is_edge = planes.first == 0 || planes.end() == tables.grid.theta.count;
  executor.launch_sharing(kernel, blocks, layout->tile, layout->slots.bytes + Slots::chunk, tables,
                          state, *layout, state.tickets + (is_edge ? 1 : 0), to);
  return true;
}

}  // namespace tercet::plasma
