// The stages of schedule.hpp as kernels. Their grids are fixed and their work is read from the
// device, so one graph serves every round.
#include <algorithm>
#include <optional>

#include "core/device/cuda.cuh"
#include "core/trace/scope.hpp"
#include "transport/tracking/backends.hpp"
#include "transport/tracking/gpu_kernels.cuh"
#include "transport/tracking/gpu_stories.cuh"
#include "transport/tracking/sort_slots.cuh"

namespace tercet::transport {
namespace {

constexpr uint32_t rounds_per_look = 8;

__global__ void plan_kernel(const __grid_constant__ Workspace work) {
  __shared__ uint32_t counts[need_count];
  counts[threadIdx.x] = work.census->counts[threadIdx.x];
  work.census->counts[threadIdx.x] = work.census->listed[threadIdx.x] = 0;
  __syncthreads();
  if (threadIdx.x == 0) plan(*work.schedule, counts, work.order, work.world.source.particle);
}

void launch_plan(const Workspace& work, const Stream& stream) {
  const trace::Stage stage(stages::sort);
  const trace::Kernel scope("plan");
  plan_kernel<<<1, need_count, 0, stream.get()>>>(work);
}

/// A kernel with a grid that stays resident, and room in shared memory for its threads' tracks.
class ResidentKernel {
 public:
  ResidentKernel(const char* name, TrackKernel kernel, unsigned tracks_per_thread,
                 const Settings& settings, const Gpu& gpu)
      : name_(name),
        kernel_(kernel),
        threads_(settings.block_threads),
        shared_(tracks_per_thread * threads_ * sizeof(Track)),
        blocks_(std::max(1U, resident_blocks(kernel, threads_, shared_, gpu.multiprocessors) *
                                 settings.occupancy / 100)) {}

  void launch(const char* stage_name, const Workspace& work, const Stream& stream) const {
    const trace::Stage stage(stage_name);
    const trace::Kernel scope(name_);
    kernel_<<<blocks_, threads_, shared_, stream.get()>>>(work);
  }

 private:
  const char* name_;
  TrackKernel kernel_;
  unsigned threads_;
  std::size_t shared_;
  unsigned blocks_;
};

TrackKernels kernels_for(Repertoire repertoire, bool traced) {
  return with_repertoire(repertoire, [&](auto chosen) {
    constexpr Repertoire own = decltype(chosen)::value;
    return traced ? track_kernels<greater(own, Repertoire::simple), true>()
                  : track_kernels<own, false>();
  });
}

TrackKernel step_kernel_for(StepChoice choice, Motion kind) {
  const Repertoire least = kind == Motion::mapped ? Repertoire::classic : Repertoire::boxes;
  return kernels_for(greater(choice.repertoire, least), choice.traced)
      .steps[static_cast<std::size_t>(kind)];
}

class GpuBackend final : public Backend {
 public:
  GpuBackend(StepChoice choice, const Settings& settings, const Gpu& gpu)
      : measures_(settings.measures),
        charged_("step_charged", step_kernel_for(choice, choice.charged), 1, settings, gpu),
        photons_("step_photon", step_kernel_for(choice, Motion::photon), 1, settings, gpu),
        interact_("interact", kernels_for(choice.repertoire, choice.traced).interact, 2, settings,
                  gpu),
        sorters_(resident_blocks(list_slots<true>, sort_threads, 0, gpu.multiprocessors)) {}

  [[nodiscard]] std::unique_ptr<Memory> new_memory() const override {
    return std::make_unique<GpuMemory>(main_, measures_.stream_ordered_memory);
  }

  void prepare(const Workspace& work) override {
    work_ = work;
    graph_.reset();
  }

  void advance() override {
    if (measures_.graphs && !graph_) graph_.emplace(main_, [&] { launch_rounds(); });
    graph_ ? graph_->replay() : launch_rounds();
  }

  [[nodiscard]] uint32_t rounds() const override { return rounds_per_look; }

  std::shared_ptr<const Stories> gather(const Journal& journal, uint32_t count,
                                        const uint32_t* starts) override {
    return shelves_.gather(journal, count, starts, main_);
  }

  void collect(const Journal& journal, CellSum* list) override {
    collect_cells(journal, list, main_);
  }

 private:
  void launch_rounds() const {
    // With no order both step kernels read every slot's need, so they take turns.
    const Stream& beside = work_.order == TrackOrder::none ? main_ : side_;
    for (uint32_t round = 0; round < rounds_per_look; ++round) {
      sort_slots<true>(stages::order, work_, sorters_, main_);
      beside.wait_for(main_);
      charged_.launch(stages::step_charged, work_, main_);
      photons_.launch(stages::step_photons, work_, beside);
      main_.wait_for(beside);
      sort_slots<false>(stages::sort, work_, sorters_, main_);
      launch_plan(work_, main_);
      interact_.launch(stages::interact, work_, main_);
    }
  }

  Stream main_, side_;
  Measures measures_;
  ResidentKernel charged_, photons_, interact_;
  unsigned sorters_;
  Workspace work_{};
  std::optional<Graph> graph_;
  Shelves shelves_;
};

}  // namespace

std::unique_ptr<Backend> gpu_backend(StepChoice choice, const Settings& settings, const Gpu& gpu) {
  return std::make_unique<GpuBackend>(choice, settings, gpu);
}

}  // namespace tercet::transport
