#pragma once

#include <optional>

#include "md/ewald/mesh_stages.hpp"
#include "md/ewald/slabs.hpp"

namespace tercet::md {

/// The mesh's part of an Ewald sum.
template <class Executor, class Real>
class Reciprocal {
 public:
  Reciprocal(Workspace<Executor>& space, const Device& device)
      : space_(space),
        mesh_(make_mesh<Real>(*space.memory, space.model, space.ranks)),
        transforms_(make_transforms<Real>(space.executor, space.arrays, space.model)) {
    if (!space.ranks.alone()) {
      slabs_.emplace(space, device, *transforms_, mesh_);
      return;
    }
    space.arrays.fit(mesh_.values, mesh_.brick.points());
    transforms_->fit(mesh_.brick);
    const auto [x, y, z] = mesh_.size.template as<int>();
    whole_ = transforms_->plan_real({x, y, z}, 1, mesh_.values, mesh_.spectrum);
  }

  [[nodiscard]] double alpha() const { return mesh_.alpha; }
  /// How often `add` will call `hide`.
  [[nodiscard]] uint32_t exchanges() const { return slabs_ ? Slabs<Executor, Real>::exchanges : 0; }

  /// For a new pair list, which has each rank's atoms in a box.
  void fit(std::vector<Box> boxes, const Cell& cell) {
    if (!slabs_) return;
    const double slack = (space_.rules.list_radius - space_.state.cutoff) / 2;
    for (Box& box : boxes) box = box.widened(slack, cell);
    slabs_->fit(boxes, mesh_);
    transforms_->fit(mesh_.brick);
  }

  /// The tally and the spurious force are this rank's parts.
  void add(const Slot<Real>* slots, const ForceSum<Real>& sum, bool measure, const Hide& hide) {
    const State& state = space_.state;
    Executor& executor = space_.executor;
    const MeshWork<Real> work{state, mesh_, slots, sum};
    std::optional<trace::Stage> stage("mesh");
    const auto across_ranks = [&](auto transform) {
      if (!slabs_) return;
      stage.reset();
      (*slabs_.*transform)(hide);
      stage.emplace("mesh");
    };
    transforms_->spread(work);
    whole_.forward();
    across_ranks(&Slabs<Executor, Real>::forward);
    stages_.solve(executor, state, mesh_, measure);
    across_ranks(&Slabs<Executor, Real>::backward);
    whole_.backward();
    stages_.gather(executor, work);
  }

 private:
  Workspace<Executor>& space_;
  Mesh<Real> mesh_;
  std::unique_ptr<MeshTransforms<Real>> transforms_;
  MeshStages<Executor, Real> stages_;
  Fourier whole_;  ///< on a lone rank
  std::optional<Slabs<Executor, Real>> slabs_;
};

}  // namespace tercet::md
