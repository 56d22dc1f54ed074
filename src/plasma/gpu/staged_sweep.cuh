// The sweep at the pace of the memory. A block fills a multiprocessor, and marches a tile along v.
// Its threads copy the tile's cells, with their neighbours, into shared memory some steps ahead.
#pragma once

#include <optional>

#include "plasma/gpu/sweep.cuh"
#include "plasma/gpu/vector.cuh"

namespace tercet::plasma {

inline int knob(const char* name, int usual) {
  const char* text = std::getenv(name);
  return text ? std::atoi(text) : usual;
}

/// The layout of shared memory, in bytes. There are two rings of slots, one slot for each v. A box
/// holds the tile's chunks with their ghosts. A tray holds what each thread alone reads, and then
/// each site's row of the tables.
struct Staging {
  static constexpr int chunk = 16;
  static constexpr int table_row = 3 * chunk;
  static constexpr int most_copies = 4;  ///< into a box, by one thread
  static constexpr int least_lead = 2, most_lead = 6;

  dim3 tile;  ///< threads in alpha, r and theta
  int earlier_states;
  int lead = 0;  ///< the slots that are on their way
  int hints = 0;

  [[nodiscard]] TERCET_INLINE int sites() const { return tile.y * tile.z; }
  [[nodiscard]] TERCET_INLINE int threads() const { return tile.x * sites(); }
  [[nodiscard]] TERCET_INLINE int row() const { return (tile.x + 2) * chunk; }
  [[nodiscard]] TERCET_INLINE int plane() const { return (tile.y + 2 * ghosts) * row(); }
  [[nodiscard]] TERCET_INLINE int box() const { return (tile.z + 2 * ghosts) * plane(); }
  [[nodiscard]] TERCET_INLINE int tables() const { return earlier_states * threads() * chunk; }
  [[nodiscard]] TERCET_INLINE int tray() const { return tables() + sites() * table_row; }
  [[nodiscard]] TERCET_INLINE int boxes() const { return (lead + 1 + ghosts) * box(); }
  [[nodiscard]] TERCET_INLINE int bytes() const { return boxes() + (lead + 1) * tray(); }

  [[nodiscard]] TERCET_INLINE int place(int pack, int i, int j) const {
    return (j + ghosts) * plane() + (i + ghosts) * row() + (pack + 1) * chunk;
  }
  [[nodiscard]] TERCET_INLINE int copies() const {
    return (tile.x + 2) * sites() + 2 * ghosts * (tile.y + tile.z) * tile.x;
  }

  /// Which chunk the box's copy `n` is of, from the tile's first: the tile's own rows, then the
  /// ghosts in r, then those in theta.
  [[nodiscard]] __device__ int3 copied(unsigned n) const {
    const auto beyond = [](unsigned ghost, unsigned count) {
      return static_cast<int>(ghost < ghosts ? ghost : ghost + count) - ghosts;
    };
    const unsigned own = (tile.x + 2) * sites();
    if (n < own) {
      const unsigned site = n / (tile.x + 2);
      return make_int3(static_cast<int>(n % (tile.x + 2)) - 1, site % tile.y, site / tile.y);
    }
    const unsigned pack = (n - own) % tile.x;
    const unsigned site = (n - own) / tile.x;
    const unsigned line = site / (2 * ghosts);
    const unsigned ghost = site % (2 * ghosts);
    return line < tile.z ? make_int3(pack, beyond(ghost, tile.y), line)
                         : make_int3(pack, line - tile.z, beyond(ghost, tile.z));
  }
};

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800

/// A place in a ring of slots.
struct Slot {
  int at, size, end;

  __device__ void next() { at = at + size == end ? 0 : at + size; }
};

__device__ inline uint64_t policy(int kind) {
  uint64_t normal, first, last;
  asm("createpolicy.fractional.L2::evict_normal.b64 %0, 1.0;" : "=l"(normal));
  asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(first));
  asm("createpolicy.fractional.L2::evict_last.b64 %0, 1.0;" : "=l"(last));
  return kind == 0 ? normal : kind == 1 ? first : last;
}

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
        box_{0, layout.box(), layout.boxes()},
        tray_{0, layout.tray(), layout.bytes() - layout.boxes()},
        corner_(f_[Stage] + tables.grid.by_cell(corner.index)),
        own_(tables.grid.by_cell(column.index) + column.alpha),
        streaming_(policy(layout.hints & 1)) {
    const Grid& grid = tables.grid;
    TERCET_UNROLL
    for (int n = 0; n < Staging::most_copies; ++n) {
      const int copy = thread() + n * layout.threads();
      const auto [pack, i, j] = layout.copied(copy);
      const bool exists = copy < layout.copies() && corner.r + i < grid.r.count + ghosts &&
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
    wait_for_all_but<Staging::most_lead - 1>(layout_.lead - 1);
    __syncthreads();
  }

 private:
  template <int Most>
  __device__ static void wait_for_all_but(int pending) {
    if constexpr (Most >= Staging::least_lead) {
      if (pending < Most) return wait_for_all_but<Most - 1>(pending);
    }
    asm volatile("cp.async.wait_group %0;" ::"n"(Most) : "memory");
  }

  __device__ static void copy(unsigned to, const void* from) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
  }

  __device__ void fetch_box() {
    TERCET_UNROLL
    for (int n = 0; n < Staging::most_copies; ++n) {
      if (to_[n] >= 0) copy(shared_ + box_.at + to_[n], corner_ + from_[n]);
    }
    corner_ += row_;
    box_.next();
  }

  __device__ void fetch_tray() {
    const unsigned tray = shared_ + layout_.boxes() + tray_.at;
    TERCET_UNROLL
    for (unsigned state = 0; state < 3; ++state) {
      if (!March<Stage, V>::reads(state)) continue;
      const unsigned to = tray + (state * layout_.threads() + thread()) * Staging::chunk;
      asm volatile("cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, %2;" ::"r"(to),
                   "l"(f_[state] + own_), "l"(streaming_)
                   : "memory");
    }
    const unsigned row =
        tray + layout_.tables() + site() * Staging::table_row + threadIdx.x * Staging::chunk;
    if (threadIdx.x == 0) {
      asm volatile("cp.async.ca.shared.global [%0], [%1], 8;" ::"r"(row), "l"(table_) : "memory");
    } else if (threadIdx.x <= sizeof(BasicBackground<Real>) / Staging::chunk) {
      copy(row, table_);
    }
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
  uint64_t streaming_;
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
        trays_(shared + layout.boxes()),
        now_{0, layout.box(), layout.boxes()},
        ahead_{ghosts * layout.box(), layout.box(), layout.boxes()},
        tray_{0, layout.tray(), layout.bytes() - layout.boxes()} {}

  /// As March::start.
  [[nodiscard]] __device__ Five<V> start() const {
    return {{V(0), V(0), V(0), in<V>(own_), in<V>(own_ + layout_.box())}};
  }

  /// As March::fetch, for the next cell.
  __device__ Inputs take(const Five<V>& v, bool has_ahead) {
    const char* const here = own_ + now_.at;
    const char* const tray = trays_ + tray_.at;
    const char* const row =
        tray + layout_.tables() + Stager<Stage, Real>::site() * Staging::table_row;
    const V ahead = has_ahead ? in<V>(own_ + ahead_.at) : V(0);
    const auto along = [&](int stride) {
      return Five<V>::from(
          [&](int offset) { return offset == 0 ? v[1] : in<V>(here + offset * stride); });
    };
    const auto earlier = [&](unsigned state) {
      const int place = state * layout_.threads() + Stager<Stage, Real>::thread();
      return March<Stage, V>::reads(state) ? in<V>(tray + place * Staging::chunk) : v[1];
    };
    now_.next();
    ahead_.next();
    tray_.next();
    return {along(layout_.row()),
            along(layout_.plane()),
            Pack<V>::between(in<V>(here - Staging::chunk), v[1], in<V>(here + Staging::chunk)),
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
  const char *own_, *trays_;
  Slot now_, ahead_, tray_;
};

#endif

/// Blocks that follow each other are neighbours, and find each other's cells in the second cache.
template <unsigned Stage, class Real>
__global__ __launch_bounds__(staged_tile_threads,
                             1) void sweep_staged(const __grid_constant__ Tables tables,
                                                  const __grid_constant__ State state,
                                                  const __grid_constant__ Staging layout,
                                                  Span planes, Real* to) {
#if __CUDA_ARCH__ >= 800
  using V = Chunk<Real>;
  extern __shared__ __align__(16) char shared[];
  const Grid& grid = tables.grid;
  const unsigned alpha_tiles = packs<V>(grid) / blockDim.x;
  const Column corner{grid.site(blockIdx.z, planes.first + blockIdx.x / alpha_tiles * blockDim.z,
                                blockIdx.y * blockDim.y),
                      static_cast<int>(blockIdx.x % alpha_tiles * blockDim.x * Pack<V>::width)};
  const int j = corner.theta + threadIdx.z;
  const int i = corner.r + threadIdx.y;
  // Threads past the grid's end help to copy, and keep no result.
  const bool inside = j < planes.end() && i < grid.r.count;
  const Column column{
      grid.site(corner.mu, lesser(j, planes.end() - 1), lesser(i, grid.r.count - 1)),
      corner.alpha + static_cast<int>(threadIdx.x) * Pack<V>::width};

  Stager<Stage, Real> stager(tables, state, layout, corner, column,
                             static_cast<unsigned>(__cvta_generic_to_shared(shared)));
#pragma unroll 1
  for (int k = 0; k < layout.lead + ghosts; ++k) stager.fetch();
  March<Stage, V> march(tables, state, column, to);
  Staged<Stage, Real> staged(layout, shared);
  stager.wait();
  Five<V> window = staged.start();
#pragma unroll 1
  for (int k = 0; k < grid.v.count; ++k) {
    stager.fetch();
    const auto inputs = staged.take(window, k + ghosts < grid.v.count);
    const V next = march.advance(inputs);
    if (inside) {
      if (layout.hints & 2) {
        __stcs(reinterpret_cast<int4*>(to + march.cell(k)), std::bit_cast<int4>(next));
      } else {
        march.put(k, next);
      }
    }
    window = inputs.v;
    stager.wait();
  }
  if (inside) march.finish(state, grid.by_alpha(column.index) + column.alpha);
#endif
}

/// Whether a kernel was compiled for Ampere or later, with its copies and its FP64 tensor cores.
template <class Kernel>
bool is_for_ampere(Kernel* kernel) {
  cudaFuncAttributes compiled{};
  check(cudaFuncGetAttributes(&compiled, kernel), "asking about a kernel");
  return compiled.ptxVersion >= 80;
}

/// Lets a kernel have all of a multiprocessor's shared memory, and returns how much that is.
template <class Kernel>
int claim_shared_memory(Kernel* kernel) {
  int device = 0;
  int bytes = 0;
  check(cudaGetDevice(&device), "asking for the GPU");
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
        "asking about the GPU");
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
        "reserving shared memory");
  return bytes;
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
  Staging layout{dim3(across, lesser(threads / (across * theta), grid.r.count), theta),
                 Stage == 3  ? 3
                 : Stage > 0 ? 1
                             : 0,
                 knob("LEAD", Staging::most_lead), knob("HINTS", 0)};
  while (layout.bytes() > room && layout.lead > Staging::least_lead) --layout.lead;
  const bool fits = layout.bytes() <= room &&
                    layout.copies() <= Staging::most_copies * layout.threads() &&
                    size_of(theta + ghosts, grid.plane(), grid.by_cell(1)) <= INT32_MAX;
  return fits ? std::optional(layout) : std::nullopt;
}

/// False if it cannot.
template <unsigned Stage, class Real>
bool sweep_by_stages(const GpuExecutor& executor, const Tables& tables, const State& state,
                     Tile shape, Span planes, Real* to) {
  constexpr auto kernel = sweep_staged<Stage, Real>;
  static const int room = is_for_ampere(kernel) ? claim_shared_memory(kernel) : 0;
  const Grid& grid = tables.grid;
  const std::optional<Staging> layout = staging_for<Stage, Real>(grid, shape, planes.count, room);
  if (!layout) return false;
  const dim3& tile = layout->tile;
  const dim3 blocks(packs<Chunk<Real>>(grid) / tile.x * tiles_over(planes.count, tile.z),
                    tiles_over(grid.r.count, tile.y), grid.mu);
  kernel<<<blocks, tile, layout->bytes(), executor.stream()>>>(tables, state, *layout, planes, to);
  return true;
}

}  // namespace tercet::plasma
