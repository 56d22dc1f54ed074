#pragma once

#include <memory>

#include "core/device/device.hpp"
#include "core/device/memory.hpp"
#include "md/integrate/rules.hpp"
#include "md/model.hpp"
#include "md/neighbors/layout.hpp"
#include "md/relax/log.hpp"
#include "md/state.hpp"

namespace tercet::md {

/// What one step does besides moving the atoms.
struct StepPlan {
  bool measure = false;
  bool cap = false;
  bool redraw = false;
  bool rescale = false;
  bool keep_list = false;  ///< an atom that has gone too far for the pair list is then a fault
  bool impact = false;     ///< before the atoms move
  bool zero = false;       ///< likewise: zero-temperature dynamics turns the velocities
  bool minimise = false;   ///< after all else

  /// Tells apart the plans whose stages differ. It is below 256.
  [[nodiscard]] uint32_t key() const {
    return (measure ? 1U : 0U) | (cap ? 2U : 0U) | (redraw ? 4U : 0U) | (rescale ? 8U : 0U) |
           (keep_list ? 16U : 0U) | (impact ? 32U : 0U) | (zero ? 64U : 0U);
  }
  [[nodiscard]] bool is_plain() const {
    return !minimise && key() == StepPlan{.keep_list = keep_list}.key();
  }
};

/// A GPU pauses between two graphs for as long as a small stage takes, so plain steps go in
/// batches.
using StepBatch = std::array<StepPlan, 8>;

/// A simulation's state and stages, on one device and in one precision. Stages are only queued.
/// Every rank makes each call.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// Evaluates the forces, minimises if the plan says so, and sets the velocities of the first
  /// step.
  virtual void start(StepPlan plan) = 0;
  /// In place of `start`: builds the list that a saved state had.
  virtual void resume() = 0;
  virtual void step(StepPlan plan) = 0;
  /// Of plain steps, on a lone rank with no relaxed shells. The results are those of single ones.
  virtual void step(const StepBatch& batch) = 0;
  /// Evaluates the forces and energies again where the atoms are.
  virtual void measure(bool cap) = 0;
  /// Of all the atoms, on a lone rank with no rigid bodies. `measure` has to follow.
  virtual void place(const std::vector<Vec3d>& positions, const Cell& cell) = 0;

  /// Waits for the queued stages. The fault is the earliest on any rank.
  virtual Globals globals() = 0;
  /// True only if that is known without waiting.
  virtual bool has_faulted() = 0;

  /// Keeps the state, which must be sound. `go_back` returns to it, with no pair list.
  virtual void keep() = 0;
  virtual void go_back() = 0;
  virtual void grow_list() = 0;
  [[nodiscard]] virtual uint32_t list_capacity() const = 0;
  virtual Cargo cargo(const comm::Share& block) = 0;

  virtual void reset_displacements() = 0;
  /// Summed by type.
  virtual std::vector<double> squared_displacements() = 0;
  /// Twice the kinetic energy of the shells about their cores.
  virtual double shell_motion() = 0;
  /// `go_back` leaves it as it is.
  virtual RelaxationLog& log() = 0;
  /// Of the atoms that the rank has now, with these ids.
  virtual ExportReader export_frame() = 0;
  virtual std::vector<uint32_t> ids() = 0;
  virtual void count_pairs() = 0;
  virtual std::vector<uint64_t> pair_counts() = 0;
  virtual std::vector<std::array<uint32_t, 2>> listed_pairs() = 0;
  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

/// What a backend is made from. The model and the layout have to outlive it.
struct Blueprint {
  const Device& device;
  const Model& model;
  const ListLayout& layout;
  const Cargo& cargo;
  const Globals& globals;
};

inline Rules rules_of(const Model& model, double skin) {
  const Settings& settings = model.settings;
  return {.ensemble = settings.ensemble,
          .freedom = model.freedom,
          .moving_mass = model.moving_mass,
          .seed = settings.seed,
          .force_cap = settings.equilibration.force_cap,
          .limits = settings.variable_timestep.value_or(VariableTimestep{}),
          .list_radius = settings.interactions.cutoff + skin,
          .tail_times_volume = model.tail_times_volume,
          .layer = settings.boundary_thermostat.value_or(BoundaryThermostat{})};
}

template <class Real>
std::unique_ptr<Backend> make_cpu_backend(const Blueprint& blueprint);

template <class Real>
std::unique_ptr<Backend> make_gpu_backend(const Blueprint& blueprint);

}  // namespace tercet::md
