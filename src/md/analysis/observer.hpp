#pragma once

#include "md/analysis/observation.hpp"
#include "md/workspace.hpp"

namespace tercet::md {

/// Runs the stages of observation.hpp. Sums are over all ranks.
template <class Executor>
class Observer {
 public:
  explicit Observer(Workspace<Executor>& space)
      : space_(space),
        executor_(space.executor),
        state_(space.state),
        type_sums_(space.memory->template allocate<TypeSums>(passes())) {
    histogram_.bins = space.model.settings.rdf.bins;
    histogram_.size = std::size_t{type_pair(0, count_of(space.model.types))} * histogram_.bins;
    histogram_.copies =
        static_cast<uint32_t>(std::clamp<std::size_t>((1U << 18U) / (histogram_.size + 1), 1, 256));
    histogram_.counts =
        space.memory->template allocate_zeros<int64_t>(histogram_.copies * histogram_.size);
  }

  void reset_displacements() {
    const trace::Stage stage("analysis");
    executor_.template for_each<set_origin>(state_.atoms, state_);
  }

  std::vector<double> squared_displacements() {
    const trace::Stage stage("analysis");
    constexpr uint32_t width = std::tuple_size_v<TypeSums>;
    for (uint32_t pass = 0; pass < passes(); ++pass) {
      executor_.template sum<squared_displacement, store_type_sums>(
          state_.atoms, state_, pass * width, type_sums_ + pass);
    }
    std::vector<double> sums =
        space_.memory->fetch(doubles_of(type_sums_).data(), space_.model.types.size());
    space_.ranks.reduce(std::span(sums));
    return sums;
  }

  ExportReader export_frame() {
    const trace::Stage stage("analysis");
    return executor_.export_array(frame_doubles * state_.atoms, [&](double* frame) {
      executor_.template for_each<export_atom>(state_.atoms, state_, frame);
      executor_.template for_each<export_body>(state_.body_count, state_, frame);
    });
  }

  template <class Real>
  void count_pairs(const PairList<Real>& list) {
    const trace::Stage stage("analysis");
    executor_.template for_each<count_pairs_of<Real>>(list.atoms + list.ghosts, state_, list,
                                                      histogram_);
  }

  std::vector<uint64_t> pair_counts() {
    const std::vector<int64_t> copies =
        space_.memory->fetch(histogram_.counts, histogram_.copies * histogram_.size);
    std::vector<uint64_t> counts(histogram_.size);
    for (std::size_t k = 0; k < copies.size(); ++k)
      counts[k % counts.size()] += static_cast<uint64_t>(copies[k]);
    space_.ranks.reduce(std::span(counts));
    return counts;
  }

 private:
  [[nodiscard]] uint32_t passes() const {
    return static_cast<uint32_t>((space_.model.types.size() - 1) / std::tuple_size_v<TypeSums> + 1);
  }

  Workspace<Executor>& space_;
  Executor& executor_;
  const State& state_;
  TypeSums* type_sums_;
  PairCounts histogram_{};
};

}  // namespace tercet::md
