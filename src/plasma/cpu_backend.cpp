#include "core/device/cpu_executor.hpp"
#include "plasma/cpu_pack.hpp"
#include "plasma/cpu_seam.hpp"
#include "plasma/engine.hpp"

// The stencil's weights spill from 16 registers. A second copy of its loop uses the 32 of AVX-512
// where the CPU has them, with the same arithmetic. __k8__ marks a build for a generic level of
// x86-64. The cloning of a template is GCC's.
#if defined(__k8__) && !defined(__AVX512VL__) && !defined(__clang__)
#define TERCET_MORE_REGISTERS gnu::target_clones("default", "arch=x86-64-v4")
#else
#define TERCET_MORE_REGISTERS gnu::noinline
#endif

namespace tercet::plasma {

template <>
struct Sweep<CpuExecutor> {
  /// Sites are taken across a strip in theta first, so that the five surfaces in use stay in the
  /// cache.
  template <unsigned Stage, class V>
  static void run(const CpuExecutor& executor, const Tables& tables, const State& state, Tile tile,
                  Span planes) {
    const Grid& grid = tables.grid;
    const int points = planes.count * grid.r.count;
    executor.in_parallel("sweep", true, [&] {
#pragma omp for schedule(guided) nowait
      for (int n = 0; n < grid.mu * points; ++n) {
        const int point = n % points;
        const int first = point / (tile.theta * grid.r.count) * tile.theta;
        const int width = lesser(tile.theta, planes.count - first);
        const int place = point - first * grid.r.count;
        march_site<Stage, V>(
            tables, state,
            grid.site(n / points, planes.first + first + place % width, place / width));
      }
    });
  }

 private:
  /// A column strides through memory, so the next site's new blocks are fetched in order meanwhile.
  template <unsigned Stage, class V>
  [[gnu::flatten, TERCET_MORE_REGISTERS]] static void march_site(const Tables& tables,
                                                                 const State& state,
                                                                 const Site& site) {
    const Grid& grid = tables.grid;
    const int speeds = grid.v.count;
    const std::array<double*, 4> f = state.f;
    std::ptrdiff_t next = grid.by_cell(site.index + grid.plane());
    const double* const newest = f[Stage] + grid.by_cell(ghosts);
    for (int alpha = 0; alpha < grid.alpha.count; alpha += Pack<V>::width) {
      March<Stage, V> march(tables, state, {site, alpha});
      Five<V> window = march.start();
      for (int k = 0; k < speeds; ++k, next += Pack<V>::width) {
        Pack<V>::prefetch(newest + next);
        for (unsigned other = 0; other < 4; ++other) {
          if (march.reads(other) || other == Stage + 1) Pack<V>::prefetch(f[other] + next);
        }
        const auto inputs = march.fetch(k, window);
        march.put(k, march.advance(inputs));
        window = inputs.v;
      }
      march.finish(state, grid.by_alpha(site.index) + alpha);
    }
  }
};

template <>
struct Seam<CpuExecutor, Lanes<double>> {
  using V = Lanes<double>;

  template <unsigned Height>
  static void fill(CpuExecutor& executor, const Tables& tables, const Rows& array) {
    const Grid& grid = tables.grid;
    if (Height == 1 || !FoldedShift<V>::suits(grid)) {
      fill_seam_by_blocks<V, Height>(executor, tables, array);
      return;
    }
    executor.in_parallel("shift_folded", true, [&] {
      FoldedShift<V> folded(grid);
#pragma omp for schedule(guided) nowait
      for (int n = 0; n < ghost_sites(grid); ++n) {
        const auto [weights, from, to] = ghost_rows(tables, array, n);
        folded.shift(weights, from, to, array.rows);
      }
    });
  }
};

std::unique_ptr<Backend> make_cpu_backend(const Model& model, const Clock& clock,
                                          const Device& device) {
  using Wide = Lanes<double>;
  if (model.geometry.grid.alpha.count % Pack<Wide>::width == 0) {
    return std::make_unique<Engine<CpuExecutor, Wide>>(model, clock, device);
  }
  return std::make_unique<Engine<CpuExecutor, double>>(model, clock, device);
}

}  // namespace tercet::plasma
