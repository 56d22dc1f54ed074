#include <utility>

#include "core/device/gpu_executor.cuh"

namespace tercet {
namespace {

/// Each direction has a stream, so that both of the GPU's copy engines work.
class GpuCourier final : public Courier {
 public:
  explicit GpuCourier(std::function<const Stream&()> stages) : stages_(std::move(stages)) {}
  ~GpuCourier() override {
    for (const Stream* stream : {&out_, &in_}) cudaStreamSynchronize(stream->get());
    for (cudaEvent_t mark : marks_) cudaEventDestroy(mark);
    cudaFreeHost(room_);
  }

  std::byte* begin(std::size_t bytes) override {
    check(cudaStreamSynchronize(in_.get()), "copying");
    if (bytes > size_) {
      check(cudaFreeHost(std::exchange(room_, nullptr)), "freeing pinned memory");
      size_ = bytes + bytes / 4;
      check(cudaMallocHost(&room_, size_), "allocating pinned memory");
    }
    out_.wait_for(stages_());
    in_.wait_for(stages_());
    fetches_ = 0;
    return static_cast<std::byte*>(room_);
  }

  void await_stages() override { check(cudaStreamSynchronize(out_.get()), "running"); }

  void fetch(void* pinned, const void* device, std::size_t bytes) override {
    if (fetches_ == marks_.size()) {
      check(cudaEventCreateWithFlags(&marks_.emplace_back(), cudaEventDisableTiming),
            "creating an event");
    }
    check(cudaMemcpyAsync(pinned, device, bytes, cudaMemcpyDeviceToHost, out_.get()), "copying");
    check(cudaEventRecord(marks_[fetches_++], out_.get()), "marking a stream");
  }

  bool fetched(std::size_t number) override {
    const cudaError_t status = cudaEventQuery(marks_[number]);
    if (status != cudaErrorNotReady) check(status, "running");
    return status == cudaSuccess;
  }

  void deliver(void* device, const void* pinned, std::size_t bytes) override {
    check(cudaMemcpyAsync(device, pinned, bytes, cudaMemcpyHostToDevice, in_.get()), "copying");
  }

  void end() override { stages_().wait_for(in_); }

 private:
  std::function<const Stream&()> stages_;
  Stream out_{true}, in_{true};
  std::vector<cudaEvent_t> marks_;
  std::size_t fetches_ = 0;
  void* room_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace

std::unique_ptr<Courier> GpuExecutor::new_courier() const {
  return std::make_unique<GpuCourier>([this]() -> const Stream& { return lane_->stream; });
}

}  // namespace tercet
