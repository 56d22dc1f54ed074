#pragma once

#ifdef __SSE3__
#include <pmmintrin.h>
#endif

#include "core/device/cpu_executor.hpp"
#include "plasma/cpu/pack.hpp"
#include "plasma/cpu/seam.hpp"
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

/// While it lasts, this thread takes subnormal numbers as zero. The tails of a small perturbation
/// have them in FP32, and each can cost a hundred cycles.
class NoSubnormals {
 public:
#ifdef __SSE3__
  NoSubnormals() : usual_(_mm_getcsr()) {
    _mm_setcsr(usual_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
  }
  ~NoSubnormals() { _mm_setcsr(usual_); }
  NoSubnormals(const NoSubnormals&) = delete;
  NoSubnormals& operator=(const NoSubnormals&) = delete;

 private:
  unsigned usual_;
#endif
};

struct CpuLoops : PlainLoops {
  /// Sites are taken across a strip in theta first, so that the five surfaces in use stay in the
  /// cache.
  template <unsigned Stage, class Shop, class Real>
  static void sweep(Shop& shop, Tile tile, Span planes, Real* to) {
    using V = Pack<typename Shop::V>::template In<Real>;
    const Grid& grid = shop.tables.grid;
    const int points = planes.count * grid.r.count;
    shop.executor.in_parallel("sweep", true, [&] {
      [[maybe_unused]] const NoSubnormals flushing;
#pragma omp for schedule(guided) nowait
      for (int n = 0; n < grid.mu * points; ++n) {
        const int point = n % points;
        const int first = point / (tile.theta * grid.r.count) * tile.theta;
        const int width = lesser(tile.theta, planes.count - first);
        const int place = point - first * grid.r.count;
        march_site<Stage, V>(
            shop.tables, shop.state,
            grid.site(n / points, planes.first + first + place % width, place / width), to);
      }
    });
  }

  template <class Shop, class Real>
  static void shift(Shop& shop, const SeamArrays<Real>& arrays) {
    using V = CpuVector<double>;
    const Grid& grid = shop.tables.grid;
    if (!FoldedShift<V>::suits(grid)) {
      shift_in<typename Shop::V>(shop, arrays);
      return;
    }
    shift_moments<V>(shop, arrays);
    shop.executor.in_parallel("shift_folded", true, [&] {
      FoldedShift<V> folded(grid);
#pragma omp for schedule(guided) nowait
      for (int n = 0; n < ghost_sites(grid); ++n) {
        const auto [weights, from, to] = ghost_rows(shop.tables, arrays.cells, n);
        folded.shift(weights, from, to, arrays.cells.rows);
      }
    });
  }

 private:
  /// A column strides through memory, so the next site's new blocks are fetched in order meanwhile.
  template <unsigned Stage, class V, class Real>
  [[gnu::flatten, TERCET_MORE_REGISTERS]] static void march_site(const Tables& tables,
                                                                 const State& state,
                                                                 const Site& site, Real* to) {
    const Grid& grid = tables.grid;
    const int speeds = grid.v.count;
    const Cells<Real> cells = state.cells<Real>();
    std::ptrdiff_t next = grid.by_cell(site.index + grid.plane());
    const Real* const newest = cells.f[Stage] + grid.by_cell(ghosts);
    for (int alpha = 0; alpha < grid.alpha.count; alpha += Pack<V>::width) {
      March<Stage, V> march(tables, state, {site, alpha}, to);
      Five<V> window = march.start();
      for (int k = 0; k < speeds; ++k, next += Pack<V>::width) {
        Pack<V>::prefetch(newest + next);
        Pack<V>::prefetch(to + next);
        if (march.reads_base) Pack<V>::prefetch(march.base_of(cells) + next);
        if (march.writes_blend) Pack<V>::prefetch(cells.blend + next);
        const auto inputs = march.fetch(k, window);
        march.put(k, march.advance(inputs));
        window = inputs.v;
      }
      march.finish(grid, state, {site, alpha});
    }
  }
};

template <class Real>
std::unique_ptr<Backend> make_cpu_backend_in(const Model& model, const Clock& clock,
                                             const Device& device) {
  using V = CpuVector<double>;
  if (model.geometry.grid.alpha.count % Pack<V>::width == 0)
    return std::make_unique<Engine<CpuExecutor, CpuLoops, V, Real>>(model, clock, device);
  return std::make_unique<Engine<CpuExecutor, CpuLoops, double, Real>>(model, clock, device);
}

}  // namespace tercet::plasma
