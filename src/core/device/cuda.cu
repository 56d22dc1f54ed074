#include "core/device/cuda.cuh"

#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <string>

#include "core/device/device.hpp"
#include "core/trace/scope.hpp"

namespace tercet {
namespace {

std::atomic<std::size_t> all_allocated = 0;
std::atomic<std::size_t> peak_allocated = 0;
std::atomic<int> found_gpu = 0;

/// Has code for the same architectures as every other kernel.
__global__ void probe() {}

__global__ void set_condition(cudaGraphConditionalHandle condition, const unsigned* flag) {
  cudaGraphSetConditional(condition, *flag);
}

/// A capture that is left open would forbid the thread to allocate or free ever after.
void launch_into_capture(cudaStream_t stream, const std::function<void()>& launches) {
  try {
    launches();
  } catch (...) {
    cudaGraph_t abandoned = nullptr;
    cudaStreamEndCapture(stream, &abandoned);
    cudaGetLastError();
    throw;
  }
}

}  // namespace

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the thread's next run would meet it again
  throw std::runtime_error(std::string("the GPU failed while ") + doing + ": " +
                           cudaGetErrorString(status));
}

std::optional<Gpu> find_gpu(std::string& why_not, int position) {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    why_not = "no NVIDIA driver was found";
    return std::nullopt;
  }
  cudaDeviceProp properties{};
  Gpu gpu;
  std::size_t total = 0;
  int visible = 0;
  cudaError_t status = cudaGetDeviceCount(&visible);
  found_gpu = position % std::max(visible, 1);
  if (status == cudaSuccess) status = cudaSetDevice(found_gpu);
  if (status == cudaSuccess) status = cudaGetDeviceProperties(&properties, found_gpu);
  if (status == cudaSuccess) status = cudaMemGetInfo(&gpu.free_bytes, &total);
  if (status != cudaSuccess) {
    cudaGetLastError();
    why_not = std::string("no usable GPU was found (") + cudaGetErrorString(status) + ")";
    return std::nullopt;
  }
  gpu.name = properties.name;
  std::ranges::copy(properties.uuid.bytes, gpu.id.begin());
  gpu.multiprocessors = properties.multiProcessorCount;
  cudaFuncAttributes attributes{};
  if (cudaFuncGetAttributes(&attributes, probe) != cudaSuccess) {
    cudaGetLastError();
    why_not = "this build has no code for the " + gpu.name + " (rebuild with CUDA_ARCH=" +
              std::to_string(10 * properties.major + properties.minor) + ")";
    return std::nullopt;
  }
  return gpu;
}

void use_found_gpu() {
  if (found_gpu != 0) check(cudaSetDevice(found_gpu), "being chosen");
}

Stream::Stream(bool urgent) {
  use_found_gpu();
  check(cudaStreamCreateWithPriority(&stream_, cudaStreamNonBlocking, urgent ? -1 : 0),
        "creating a stream");
  check(cudaEventCreateWithFlags(&mark_, cudaEventDisableTiming), "creating an event");
}

Stream::~Stream() {
  cudaStreamSynchronize(stream_);
  cudaEventDestroy(mark_);
  cudaStreamDestroy(stream_);
}

void Stream::wait_for(const Stream& other) const {
  check(cudaEventRecord(other.mark_, other.stream_), "marking a stream");
  check(cudaStreamWaitEvent(stream_, other.mark_), "joining streams");
}

std::size_t take_peak_gpu_bytes() { return peak_allocated.exchange(all_allocated); }

GpuMemory::~GpuMemory() {
  for (void* block : blocks_) stream_ordered_ ? cudaFreeAsync(block, stream_) : cudaFree(block);
  all_allocated -= allocated_;
}

void* GpuMemory::allocate_bytes(std::size_t size) {
  if (size == 0) return nullptr;
  void* block = nullptr;
  check(stream_ordered_ ? cudaMallocAsync(&block, size, stream_) : cudaMalloc(&block, size),
        "allocating memory");
  blocks_.push_back(block);
  allocated_ += size;
  peak_allocated = std::max(all_allocated += size, peak_allocated.load());
  return block;
}

const void* GpuMemory::share_bytes(const void* data, std::size_t size) {
  void* block = allocate_bytes(size);
  if (size > 0) copy_bytes(block, data, size);
  return block;
}

void GpuMemory::copy_bytes(void* to, const void* from, std::size_t size) {
  check(cudaGetLastError(), "launching a kernel");
  const trace::Scope scope("wait for GPU");
  // A copy to pageable memory that waits for its stream holds up other threads' copies meanwhile.
  check(cudaStreamSynchronize(stream_), "running");
  check(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream_), "copying");
  check(cudaStreamSynchronize(stream_), "copying");
}

void GpuMemory::zero_bytes(void* data, std::size_t size) {
  check(cudaMemsetAsync(data, 0, size, stream_), "clearing memory");
}

Graph::Graph(const Stream& stream, const std::function<void()>& launches) : stream_(stream.get()) {
  const trace::Scope scope("record graph");
  check(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeThreadLocal), "starting a graph");
  launch_into_capture(stream_, launches);
  cudaGraph_t recording = nullptr;
  check(cudaStreamEndCapture(stream_, &recording), "recording a graph");
  build(recording);
}

Graph::Graph(const Stream& stream, const unsigned* flag, const std::function<void()>& launches)
    : stream_(stream.get()) {
  cudaGraph_t recording = nullptr;
  check(cudaGraphCreate(&recording, 0), "starting a graph");
  cudaGraphConditionalHandle condition{};
  check(cudaGraphConditionalHandleCreate(&condition, recording), "starting a loop");
  const auto record_into = [&](cudaGraph_t graph, const std::function<void()>& first) {
    check(cudaStreamBeginCaptureToGraph(stream_, graph, nullptr, nullptr, 0,
                                        cudaStreamCaptureModeThreadLocal),
          "starting a loop");
    launch_into_capture(stream_, first);
    set_condition<<<1, 1, 0, stream_>>>(condition, flag);
    check(cudaStreamEndCapture(stream_, &graph), "recording a loop");
  };
  record_into(recording, [] {});
  cudaGraphNode_t first_test = nullptr;
  std::size_t nodes = 1;
  check(cudaGraphGetNodes(recording, &first_test, &nodes), "starting a loop");

  cudaGraphNodeParams loop{};
  loop.type = cudaGraphNodeTypeConditional;
  loop.conditional.handle = condition;
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;
  cudaGraphNode_t node = nullptr;
#if CUDART_VERSION >= 13000
  check(cudaGraphAddNode(&node, recording, &first_test, nullptr, 1, &loop), "starting a loop");
#else
  check(cudaGraphAddNode(&node, recording, &first_test, 1, &loop), "starting a loop");
#endif
  record_into(loop.conditional.phGraph_out[0], launches);
  build(recording);
}

void Graph::build(cudaGraph_t recording) {
  const cudaError_t status =
      cudaGraphInstantiate(&graph_, recording, cudaGraphInstantiateFlagUseNodePriority);
  cudaGraphDestroy(recording);
  check(status, "building a graph");
}

Graph::~Graph() { cudaGraphExecDestroy(graph_); }

void Graph::replay() const { check(cudaGraphLaunch(graph_, stream_), "launching a graph"); }

}  // namespace tercet
