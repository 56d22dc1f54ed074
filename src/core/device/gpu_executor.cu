#include <cub/block/block_scan.cuh>

#include "core/device/gpu_executor.cuh"
#include "core/device/triad.hpp"

namespace tercet {
namespace {

// CUB's device-wide scan cannot take a guard, so this one is built from its block scan.
constexpr unsigned scan_threads = 1024;
constexpr unsigned most_tiles = scan_threads;
using BlockScan = cub::BlockScan<uint32_t, scan_threads, cub::BLOCK_SCAN_WARP_SCANS>;

__global__ __launch_bounds__(scan_threads) void sum_tiles(Guard guard, const uint32_t* counts,
                                                          uint32_t count, uint32_t tile,
                                                          uint32_t* tile_sums) {
  if (guard.closed()) return;
  __shared__ BlockScan::TempStorage storage;
  const uint32_t end = min(count, (blockIdx.x + 1) * tile);
  uint32_t own = 0;
  for (uint32_t i = blockIdx.x * tile + threadIdx.x; i < end; i += scan_threads) own += counts[i];
  uint32_t total = 0;
  BlockScan(storage).ExclusiveSum(own, own, total);
  if (threadIdx.x == 0) tile_sums[blockIdx.x] = total;
}

__global__ __launch_bounds__(scan_threads) void scan_tiles(Guard guard, const uint32_t* counts,
                                                           uint32_t count, uint32_t tile,
                                                           const uint32_t* tile_sums,
                                                           uint32_t* starts) {
  if (guard.closed()) return;
  __shared__ BlockScan::TempStorage storage;
  uint32_t value = 0;
  if (tile_sums == nullptr) {
#pragma unroll 8
    for (uint32_t i = threadIdx.x; i < blockIdx.x * tile; i += scan_threads) value += counts[i];
  } else if (threadIdx.x < blockIdx.x) {
    value = tile_sums[threadIdx.x];
  }
  uint32_t before = 0;
  BlockScan(storage).ExclusiveSum(value, value, before);
  const uint32_t end = min(count, (blockIdx.x + 1) * tile);
  for (uint32_t first = blockIdx.x * tile; first < end; first += scan_threads) {
    const uint32_t i = first + threadIdx.x;
    value = i < end ? counts[i] : 0;
    uint32_t total = 0;
    __syncthreads();
    BlockScan(storage).ExclusiveSum(value, value, total);
    if (i < end) starts[i] = before + value;
    before += total;
  }
}

}  // namespace

double gpu_bandwidth(const Device& device, std::size_t bytes) {
  return triad_bandwidth<GpuExecutor>(device, bytes, 20);
}

GpuExecutor::GpuExecutor(const Device& device, LaunchShape shape)
    : shape_(shape),
      wave_(most_resident * static_cast<unsigned>(device.gpu->multiprocessors)),
      tile_sums_(memory_.allocate<uint32_t>(most_tiles)) {
  cudaFuncAttributes compiled{};
  check(cudaFuncGetAttributes(&compiled, scan_tiles), "asking about a kernel");
  chains_ = compiled.ptxVersion >= 90;
  for (Lane* lane : {&main_, &side_}) {
    lane->scratch = {
        memory_.allocate<double>(wave_ / kernels::block * kernels::SumScratch::most_terms),
        memory_.allocate_zeros<unsigned>(1)};
  }
}

void GpuExecutor::prefix_sum(const uint32_t* counts, uint32_t* starts, uint32_t count) {
  const trace::Kernel scope("prefix_sum");
  const uint32_t tile = (count / (most_tiles * scan_threads) + 1) * scan_threads;
  const uint32_t tiles = (count + tile - 1) / tile;
  // With few tiles, each adds up those before it sooner than another launch would.
  uint32_t* sums = tiles > 32 ? tile_sums_ : nullptr;
  if (sums != nullptr) launch(sum_tiles, tiles, scan_threads, counts, count, tile, sums);
  launch(scan_tiles, tiles, scan_threads, counts, count, tile, sums, starts);
}

void GpuExecutor::when(const uint32_t* flag, const std::function<void()>& stages) {
  guard_ = {flag};
  stages();
  guard_ = {};
}

void GpuExecutor::side_by_side(const std::function<void()>& urgent,
                               const std::function<void()>& other) {
  side_.stream.wait_for(main_.stream);
  lane_ = &side_;
  urgent();
  lane_ = &main_;
  other();
  main_.stream.wait_for(side_.stream);
}

void GpuExecutor::repeat(uint32_t key, const std::function<void()>& stages) {
  chaining_ = chains_;
  const Graph& graph = graphs_.try_emplace(key, main_.stream, stages).first->second;
  chaining_ = false;
  graph.replay();
}

void GpuExecutor::repeat_while(uint32_t key, const uint32_t* flag, const uint64_t* turns,
                               const std::function<void()>& stages,
                               const std::function<void()>& each_turn) {
  // CUPTI does not see into a graph's loop, so for a trace the host takes the turns.
  uint64_t turn = 0;
  if (trace::follows_steps()) memory_.copy(&turn, turns, 1);
  while (trace::follows_steps()) {
    uint32_t going = 0;
    memory_.copy(&going, flag, 1);
    if (going == 0) return;
    const trace::Step step("step", ++turn);
    repeat(key, stages);
    each_turn();
  }
  loops_.try_emplace(key, main_.stream, flag, stages).first->second.replay();
}

ExportReader GpuExecutor::export_array(std::size_t size,
                                       const std::function<void(double*)>& stages) {
  struct Parcel {
    Stream stream;
    GpuMemory memory{stream};
  };
  const auto parcel = std::make_shared<Parcel>();
  double* array = parcel->memory.allocate<double>(size);
  main_.stream.wait_for(parcel->stream);
  stages(array);
  parcel->stream.wait_for(main_.stream);
  return [parcel, array](void* to, std::size_t first, std::size_t count) {
    parcel->memory.copy(static_cast<double*>(to), array + first, count);
  };
}

}  // namespace tercet
