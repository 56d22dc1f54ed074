#pragma once

#include <memory>
#include <span>

#include "core/device/device.hpp"
#include "transport/settings.hpp"
#include "transport/tracking/schedule.hpp"

namespace tercet::transport {

/// The names of a round's stages, in a trace or a profile.
namespace stages {
inline constexpr const char* order = "order";
inline constexpr const char* step_charged = "step charged";
inline constexpr const char* step_photons = "step photons";
inline constexpr const char* sort = "sort and plan";
inline constexpr const char* interact = "interact";
inline constexpr const char* gather = "gather hits";
}  // namespace stages

/// Which of the compiled steps a run takes.
struct StepChoice {
  Repertoire repertoire;
  Motion charged;
  bool traced;
};

/// Records in the order of their stories, still on the device that made them.
class Stories {
 public:
  virtual ~Stories() = default;

  /// Any thread may call this. What it gets is good until its next call, on any Stories.
  [[nodiscard]] virtual std::span<const Record> read(Slice part) const = 0;
};

/// The loops of a GPU, or of one CPU thread.
class Backend {
 public:
  virtual ~Backend() = default;

  /// It must not outlive the backend.
  [[nodiscard]] virtual std::unique_ptr<Memory> new_memory() const = 0;

  /// Takes a copy of `work`, for the calls to `advance`.
  virtual void prepare(const Workspace& work) = 0;
  /// Runs so many `rounds`.
  virtual void advance() = 0;
  [[nodiscard]] virtual uint32_t rounds() const = 0;

  // Journal::gather for the first `count` records, and Journal::collect for the whole table.
  virtual std::shared_ptr<const Stories> gather(const Journal& journal, uint32_t count,
                                                const uint32_t* starts) = 0;
  virtual void collect(const Journal& journal, CellSum* list) = 0;
};

std::unique_ptr<Backend> cpu_backend(StepChoice choice);
std::unique_ptr<Backend> gpu_backend(StepChoice choice, const Settings& settings, const Gpu& gpu);

/// For the GPU if `device` has one, and otherwise for the calling thread.
inline std::unique_ptr<Backend> backend_for(const Model& model, const Settings& settings,
                                            const Device& device, bool traced) {
  const StepChoice choice{repertoire_for(model, settings), motion_for(settings), traced};
  return device.gpu ? gpu_backend(choice, settings, *device.gpu) : cpu_backend(choice);
}

}  // namespace tercet::transport
