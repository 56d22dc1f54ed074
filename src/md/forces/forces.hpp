#pragma once

#include "core/trace/scope.hpp"
#include "md/ewald/transforms.hpp"
#include "md/forces/bonded.hpp"
#include "md/forces/pair_forces.hpp"
#include "md/forces/pair_tables.hpp"
#include "md/replicate.hpp"
#include "md/tallying.hpp"

namespace tercet::md {

template <class Real>
TERCET_INLINE PairTally cluster_tally(const State& /*state*/, const PairList<Real>& list,
                                      uint32_t cluster) {
  return list.tallies[cluster];
}

/// Every term of the force field.
template <class Executor, class Real>
class Forces {
 public:
  Forces(Executor& executor, Memory& memory, const Model& model, const PairList<Real>& list)
      : executor_(executor),
        model_(model),
        tables_(model),
        forms_(tables_.view(memory)),
        pairs_(model.settings.tuning) {
    const std::size_t stride = (std::size_t{model.atoms()} + 31) / 32 * 32;
    sum_ = {memory.allocate_zeros<int64_t>(3 * stride), memory.allocate_zeros<int64_t>(3 * stride),
            stride, list.slot_of, list.atom_of};
    if (model.has_mesh()) {
      mesh_ = make_mesh<Real>(memory, model);
      transforms_ = make_transforms(executor, memory, model, mesh_);
    }
  }

  [[nodiscard]] const ForceSum<Real>& sum() const { return sum_; }

  /// Leaves the forces in `sum`, and if `measure` is set the energies and stresses in the tallies.
  void evaluate(const State& state, const PairList<Real>& list, bool measure, bool cap) {
    sum_.capped = cap;
    const auto short_range = [&] {
      add_pairs(state, list, measure);
      add_bonded(state, measure);
    };
    if (model_.has_mesh()) {
      executor_.side_by_side([&] { add_mesh(state, list, measure); }, short_range);
    } else {
      short_range();
    }
  }

 private:
  void add_pairs(const State& state, const PairList<Real>& list, bool measure) {
    const trace::Stage stage("pairs");
    pairs_(executor_, {state, list, forms_, sum_}, measure);
    if (measure)
      tallying<cluster_tally<Real>, &Tallies::pairs>(executor_, true, list.clusters, state, list);
  }

  void add_bonded(const State& state, bool measure) {
    const trace::Stage stage("bonded");
    const Topology<Owned>& terms = model_.topology;
    tallying<bond<Real>, &Tallies::bonds>(executor_, measure, count_of(terms.bonds), state, sum_);
    tallying<angle<Real>, &Tallies::angles>(executor_, measure, count_of(terms.angles), state,
                                            sum_);
    tallying<dihedral<Real>, &Tallies::dihedrals>(executor_, measure, count_of(terms.dihedrals),
                                                  state, sum_);
    tallying<inversion<Real>, &Tallies::inversions>(executor_, measure, count_of(terms.inversions),
                                                    state, sum_);
    tallying<special_pair<Real>, &Tallies::special_pairs>(
        executor_, measure, count_of(terms.special_pairs), state, sum_, forms_, mesh_.alpha);
  }

  void add_mesh(const State& state, const PairList<Real>& list, bool measure) {
    const trace::Stage stage("mesh");
    const MeshWork<Real> work{state, mesh_, list.slots, sum_};
    transforms_->forward(work);
    if (measure) {
      executor_.template sum<solve_wave<Real>, close_mesh_tally<Real>>(mesh_.waves(), state, mesh_);
    } else {
      executor_.template for_each<discarding<solve_wave<Real>, State, Mesh<Real>>>(mesh_.waves(),
                                                                                   state, mesh_);
    }
    transforms_->backward(work);
    with_order(mesh_.order, [&]<uint32_t Order>(std::integral_constant<uint32_t, Order> /*order*/) {
      executor_.template sum<gather_force<Real, Order>, note_net_force<Real>>(state.atoms, work);
    });
  }

  Executor& executor_;
  const Model& model_;
  PairTables<Real> tables_;
  PairForms<Real> forms_;
  ForceSum<Real> sum_{};
  PairForces<Executor, Real> pairs_;
  Mesh<Real> mesh_{};
  std::unique_ptr<MeshTransforms<Real>> transforms_;
};

}  // namespace tercet::md
