#pragma once

#include "md/analysis/observation.hpp"
#include "md/forces/forces.hpp"
#include "md/integrate/integrator.hpp"
#include "md/neighbors/neighbors.hpp"

namespace tercet::md {

/// The backend of both devices.
template <class Executor, class Real>
class Engine final : public Backend {
 public:
  explicit Engine(const Blueprint& blueprint)
      : model_(blueprint.model),
        executor_(blueprint.device, model_.settings.tuning.loops),
        memory_(executor_.new_memory()),
        state_(make_state(*memory_, blueprint)),
        kept_(make_spare(*memory_, state_)),
        neighbors_(executor_, *memory_, blueprint),
        forces_(executor_, *memory_, model_, neighbors_.list()),
        integrator_(executor_, *memory_, blueprint, state_),
        type_sums_(memory_->allocate<TypeSums>(passes())) {
    histogram_.bins = model_.settings.rdf.bins;
    histogram_.size = std::size_t{type_pair(0, count_of(model_.types))} * histogram_.bins;
    histogram_.copies =
        static_cast<uint32_t>(std::clamp<std::size_t>((1U << 18U) / (histogram_.size + 1), 1, 256));
    histogram_.counts = memory_->allocate_zeros<int64_t>(histogram_.copies * histogram_.size);
  }

  void step(StepPlan plan) override {
    const bool tally = plan.measure || model_.settings.ensemble.has_barostat();
    executor_.repeat(plan.key(), [&] {
      integrator_.drift(tally);
      neighbors_.update(state_, plan.keep_list);
      forces_.evaluate(state_, neighbors_.list(), tally, plan.cap);
      integrator_.kick(forces_.sum(), tally, plan.cap);
      integrator_.close(plan);
    });
    // Positions and velocities both ways, forces, and the number of the site.
    constexpr double bytes_per_atom = 5 * sizeof(Vec3d) + sizeof(uint32_t);
    if (state_.body_count == 0 && !model_.has_constraints())
      trace::moved("drift", bytes_per_atom * state_.atoms);
  }

  void measure(bool cap) override {
    integrator_.stand_still();
    neighbors_.update(state_, false);
    forces_.evaluate(state_, neighbors_.list(), true, cap);
    integrator_.collect(forces_.sum(), true, cap);
    integrator_.record_motion();
  }

  void start(bool cap) override {
    measure(cap);
    integrator_.set_velocities(model_.settings.start.velocities);
    reset_displacements();
  }

  Globals globals() override {
    Globals copy;
    memory_->copy(&copy, state_.globals, 1);
    return copy;
  }

  bool has_faulted() override {
    return executor_.peek(&state_.globals->fault, no_fault) != no_fault;
  }

  void keep() override { copy(kept_, state_, false); }
  void go_back() override { copy(state_, kept_, true); }

  void grow_list(uint32_t capacity) override {
    executor_.forget();
    neighbors_.reserve(capacity);
  }

  void reset_displacements() override {
    const trace::Stage stage("analysis");
    executor_.template for_each<set_origin>(state_.atoms, state_);
  }

  std::vector<double> squared_displacements() override {
    const trace::Stage stage("analysis");
    constexpr uint32_t width = std::tuple_size_v<TypeSums>;
    for (uint32_t pass = 0; pass < passes(); ++pass) {
      executor_.template sum<squared_displacement, store_type_sums>(
          state_.atoms, state_, pass * width, type_sums_ + pass);
    }
    std::vector<double> sums(model_.types.size());
    memory_->copy(sums.data(), reinterpret_cast<const double*>(type_sums_), sums.size());
    return sums;
  }

  ExportReader export_frame() override {
    const trace::Stage stage("analysis");
    return executor_.export_array(frame_doubles * state_.atoms, [&](double* frame) {
      executor_.template for_each<export_atom>(state_.atoms, state_, frame);
      executor_.template for_each<export_body>(state_.body_count, state_, frame);
    });
  }

  void count_pairs() override {
    const trace::Stage stage("analysis");
    executor_.template for_each<count_pairs_of<Real>>(state_.atoms, state_, neighbors_.list(),
                                                      histogram_);
  }

  std::vector<uint64_t> pair_counts() override {
    std::vector<int64_t> copies(histogram_.copies * histogram_.size);
    memory_->copy(copies.data(), histogram_.counts, copies.size());
    std::vector<uint64_t> counts(histogram_.size);
    for (std::size_t k = 0; k < copies.size(); ++k)
      counts[k % counts.size()] += static_cast<uint64_t>(copies[k]);
    return counts;
  }

  std::vector<std::array<uint32_t, 2>> listed_pairs() override {
    return neighbors_.pairs(state_.atoms);
  }

  [[nodiscard]] std::size_t bytes() const override {
    return memory_->bytes_held() + neighbors_.entry_bytes();
  }

 private:
  [[nodiscard]] uint32_t passes() const {
    return static_cast<uint32_t>((model_.types.size() - 1) / std::tuple_size_v<TypeSums> + 1);
  }

  void copy(const State& to, const State& from, bool drop_list) {
    const trace::Stage stage("keep state");
    executor_.template for_each<copy_mover>(state_.atoms + state_.body_count, to, from);
    executor_.template once<copy_globals>(to, from, drop_list);
  }

  const Model& model_;
  Executor executor_;
  std::unique_ptr<Memory> memory_;
  State state_, kept_;
  Neighbors<Executor, Real> neighbors_;
  Forces<Executor, Real> forces_;
  Integrator<Executor> integrator_;
  TypeSums* type_sums_;
  PairCounts histogram_{};
};

}  // namespace tercet::md
