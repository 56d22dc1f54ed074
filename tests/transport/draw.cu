#include "core/device/cuda.cuh"
#include "transport/draw.hpp"

namespace tercet::transport {
namespace {

__global__ void draw_kernel(Tables tables, Request request, std::size_t count, Draw* draws) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) draws[i] = draw_one(tables, request, i);
}

}  // namespace

std::vector<Draw> draw_on_gpu(const Physics& physics, const Request& request, std::size_t count) {
  const Stream stream;
  GpuMemory memory(stream);
  Draw* on_device = memory.allocate<Draw>(count);
  const auto blocks = static_cast<unsigned>(count / 128 + 1);
  draw_kernel<<<blocks, 128, 0, stream.get()>>>(physics.tables(memory), request, count, on_device);
  check(cudaGetLastError(), "drawing samples");
  std::vector<Draw> draws(count);
  memory.copy(draws.data(), on_device, count);
  return draws;
}

}  // namespace tercet::transport
