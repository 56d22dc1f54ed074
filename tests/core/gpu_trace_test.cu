// CUDA's events are a second clock for the kernels that a trace times.
#include <gtest/gtest.h>

#include "core/device/gpu_executor.cuh"
#include "core/device/triad.hpp"
#include "core/io/summary.hpp"
#include "core/trace/session.hpp"

namespace tercet {
namespace {

double seconds_by_events(cudaStream_t stream, const std::function<void()>& launches) {
  std::array<cudaEvent_t, 2> events{};
  for (cudaEvent_t& event : events) check(cudaEventCreate(&event), "creating an event");
  cudaEventRecord(events[0], stream);
  launches();
  cudaEventRecord(events[1], stream);
  check(cudaEventSynchronize(events[1]), "waiting for an event");
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, events[0], events[1]);
  for (cudaEvent_t event : events) cudaEventDestroy(event);
  return 1e-3 * milliseconds;
}

TEST(GpuTrace, KernelTimesAgreeWithEventsInAndOutOfGraphs) {
  const Device device = choose_device(DeviceRequest::automatic);
  if (!device.gpu) GTEST_SKIP() << device.why_no_gpu;
  trace::Session session({.profile = true, .steps = trace::StepRange{1}}, device,
                         [](auto /*kind*/, auto message) { ADD_FAILURE() << message; });
  constexpr uint32_t count = 1U << 24U;
  GpuExecutor executor(device);
  const auto memory = executor.new_memory();
  const auto array = [&] { return memory->allocate_zeros<Triad::Pair>(count); };
  const Triad arrays{array(), array(), array()};
  const auto launch = [&](const char* name) {
    const trace::Stage stage(name);
    for (int pass = 0; pass < 50; ++pass) executor.for_each<triad>(count, arrays);
  };
  // Recorded before the range begins, as an engine's graphs are.
  const auto replay = [&] { executor.repeat(0, [&] { launch("graph"); }); };
  replay();

  for (const std::string name : {"graph", "stream"}) {
    const trace::Step step("step", 1);
    // A kernel's stage is that of its last launch, so each kind is read before the next.
    const double expected = seconds_by_events(
        executor.stream(), [&] { name == "graph" ? replay() : launch("stream"); });
    const Json kernel = session.profile().at("stages").at(name).at("kernels").at("triad");
    EXPECT_EQ(kernel["calls"], 50) << name;
    EXPECT_NEAR(kernel["seconds"].get<double>() / expected, 1, 0.05) << name;
    RecordProperty(name, std::to_string(kernel["seconds"].get<double>() / expected));
  }
}

}  // namespace
}  // namespace tercet
