#pragma once

#include <memory>

#include "core/device/device.hpp"
#include "md/model.hpp"
#include "md/neighbors/layout.hpp"
#include "md/state.hpp"

namespace tercet::md {

/// What one step does besides moving the atoms.
struct StepPlan {
  bool measure = false;
  bool cap = false;
  bool redraw = false;
  bool rescale = false;
  bool keep_list = false;  ///< an atom that has gone too far for the pair list is then a fault

  [[nodiscard]] uint32_t key() const {
    return (measure ? 1U : 0U) | (cap ? 2U : 0U) | (redraw ? 4U : 0U) | (rescale ? 8U : 0U) |
           (keep_list ? 16U : 0U);
  }
};

/// A simulation's state and stages, on one device and in one precision. Stages are only queued.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// Evaluates the forces and sets the velocities of the first step.
  virtual void start(bool cap) = 0;
  virtual void step(StepPlan plan) = 0;
  /// Evaluates the forces and energies again where the atoms are.
  virtual void measure(bool cap) = 0;

  /// Waits for the queued stages.
  virtual Globals globals() = 0;
  /// True only if that is known without waiting.
  virtual bool has_faulted() = 0;

  /// Keeps the state, which must be sound. `go_back` returns to it, with no pair list.
  virtual void keep() = 0;
  virtual void go_back() = 0;
  virtual void grow_list(uint32_t capacity) = 0;

  virtual void reset_displacements() = 0;
  /// Summed by type.
  virtual std::vector<double> squared_displacements() = 0;
  virtual ExportReader export_frame() = 0;
  virtual void count_pairs() = 0;
  virtual std::vector<uint64_t> pair_counts() = 0;
  virtual std::vector<std::array<uint32_t, 2>> listed_pairs() = 0;
  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

/// What a backend is made from. Only the model has to outlive it.
struct Blueprint {
  const Device& device;
  const Model& model;
  const Origin& origin;
  ListLayout layout;
};

template <class Real>
std::unique_ptr<Backend> make_cpu_backend(const Blueprint& blueprint);

template <class Real>
std::unique_ptr<Backend> make_gpu_backend(const Blueprint& blueprint);

}  // namespace tercet::md
