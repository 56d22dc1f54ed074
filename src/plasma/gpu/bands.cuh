// The radial problems on a GPU. A block brings one into shared memory, and one warp solves it.
#pragma once

#include "plasma/field/solve.hpp"
#include "plasma/gpu/launch.cuh"

namespace tercet::plasma {

/// A substitution is a long chain, which a warp cuts into eight. What a piece leaves is linear in
/// what it starts from, so four lanes find that map, the maps are joined, and the pieces run again.
struct BandPieces {
  static constexpr int lanes = BandRow::reach + 1;
  static constexpr int count = warp_size / lanes;

  Band::Carry maps[count][lanes];  ///< from each unit start, and last from the right-hand side
  Band::Carry starts[count];

  /// `run(piece, start, share, writes)` takes the pieces in the order of the chain.
  template <class Run>
  __device__ void substitute(Run run) {
    const int piece = threadIdx.x / lanes;
    const int lane = threadIdx.x % lanes;
    const auto unit = [&](int n) { return Complex{lane == n ? 1. : 0., 0}; };
    maps[piece][lane] = run(piece, {unit(0), unit(1), unit(2)}, unit(3).re, std::false_type{});
    if (threadIdx.x == 0) starts[0] = {};
    __syncwarp();
    for (int next = 1; next < count; ++next) {
      if (threadIdx.x < BandRow::reach) {
        const auto& map = maps[next - 1];
        Complex start = map[BandRow::reach][lane];
        for (int n = 0; n < BandRow::reach; ++n)
          start = plus_product(start, map[n][lane], starts[next - 1][n]);
        starts[next][lane] = start;
      }
      __syncwarp();
    }
    if (lane == 0) run(piece, starts[piece], 1, std::true_type{});
    __syncwarp();
  }

  __device__ void solve(const Band& band, int rows) {
    const int length = (rows + count - 1) / count | 1;  // odd, to spread over the memory's banks
    const auto span = [&](int piece) {
      return Span{piece * length, lesser(length, rows - piece * length)};
    };
    substitute([&](int piece, const Band::Carry& start, double share, auto writes) {
      return band.forwards<decltype(writes)::value>(span(piece), start, share);
    });
    substitute([&](int piece, const Band::Carry& start, double share, auto writes) {
      return band.backwards<decltype(writes)::value>(span(count - 1 - piece), start, share);
    });
  }
};

template <bool SumsDeposits>
__global__ __launch_bounds__(kernels::block) void solve_staged_band(
    Guard guard, const __grid_constant__ Tables tables, const __grid_constant__ State state) {
  if (guard.closed()) return;
  extern __shared__ __align__(128) char shared[];
  const Grid& grid = tables.grid;
  const int count = grid.r.count;
  auto* const pieces = reinterpret_cast<BandPieces*>(shared);
  auto* const rows = reinterpret_cast<BandRow*>(pieces + 1);
  auto* const charge = reinterpret_cast<Complex*>(rows + count);
  Complex* const potential = charge + count;
  const std::ptrdiff_t first = start_of_problem(grid, blockIdx.x);
  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    const std::ptrdiff_t at = first + by_mode(grid, i, 0);
    rows[i] = tables.bands[std::ptrdiff_t{blockIdx.x} * count + i];
    charge[i] = SumsDeposits ? sum_deposits(tables, state, at) : state.charge[at];
  }
  __syncthreads();
  if (threadIdx.x < warp_size) pieces->solve({rows, charge, potential, 1}, count);
  __syncthreads();
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    state.potential[first + by_mode(grid, i, 0)] = potential[i];
}

/// False if it cannot.
template <bool SumsDeposits>
bool solve_staged_bands(GpuExecutor& executor, const Tables& tables, const State& state) {
  static const std::size_t room = claim_shared_memory(solve_staged_band<SumsDeposits>);
  const Grid& grid = tables.grid;
  const std::size_t bytes =
      sizeof(BandPieces) + size_of(grid.r.count, sizeof(BandRow) + 2 * sizeof(Complex));
  const int problems = grid.solved.count * grid.modes;
  if (bytes > room || problems == 0) return false;
  const trace::Kernel scope("respond_by_band");
  executor.launch_sharing(solve_staged_band<SumsDeposits>, problems, kernels::block, bytes, tables,
                          state);
  return true;
}

}  // namespace tercet::plasma
