// The radial problems on a GPU. A block brings one into shared memory, so that the thread which
// solves it never waits long.
#pragma once

#include "plasma/field/solve.hpp"
#include "plasma/gpu/launch.cuh"

namespace tercet::plasma {

template <bool SumsDeposits>
__global__ __launch_bounds__(kernels::block) void solve_staged_band(
    Guard guard, const __grid_constant__ Tables tables, const __grid_constant__ State state) {
  if (guard.closed()) return;
  extern __shared__ __align__(128) char shared[];
  const Grid& grid = tables.grid;
  const int count = grid.r.count;
  auto* const rows = reinterpret_cast<BandRow*>(shared);
  auto* const charge = reinterpret_cast<Complex*>(rows + count);
  Complex* const potential = charge + count;
  const std::ptrdiff_t first = start_of_problem(grid, blockIdx.x);
  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    const std::ptrdiff_t at = first + by_mode(grid, i, 0);
    rows[i] = tables.bands[std::ptrdiff_t{blockIdx.x} * count + i];
    charge[i] = SumsDeposits ? sum_deposits(tables, state, at) : state.charge[at];
  }
  __syncthreads();
  if (threadIdx.x == 0) solve_band(rows, count, charge, potential, 1);
  __syncthreads();
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    state.potential[first + by_mode(grid, i, 0)] = potential[i];
}

/// False if it cannot.
template <bool SumsDeposits>
bool solve_staged_bands(GpuExecutor& executor, const Tables& tables, const State& state) {
  static const std::size_t room = claim_shared_memory(solve_staged_band<SumsDeposits>);
  const Grid& grid = tables.grid;
  const std::size_t bytes = size_of(grid.r.count, sizeof(BandRow) + 2 * sizeof(Complex));
  const int problems = grid.solved.count * grid.modes;
  if (bytes > room || problems == 0) return false;
  const trace::Kernel scope("respond_by_band");
  executor.launch_sharing(solve_staged_band<SumsDeposits>, problems, kernels::block, bytes, tables,
                          state);
  return true;
}

}  // namespace tercet::plasma
