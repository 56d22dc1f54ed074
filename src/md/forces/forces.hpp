#pragma once

#include "md/domain/ghosts.hpp"
#include "md/ewald/reciprocal.hpp"
#include "md/forces/bonded.hpp"
#include "md/forces/pair_forces.hpp"
#include "md/forces/pair_tables.hpp"
#include "md/forces/shells.hpp"
#include "md/manybody/many_body.hpp"
#include "md/neighbors/neighbors.hpp"
#include "md/restraints/restraint_forces.hpp"

namespace tercet::md {

template <class Real>
TERCET_INLINE PairTally cluster_tally(const State& /*state*/, const PairList<Real>& list,
                                      uint32_t cluster) {
  return list.tallies[cluster];
}

/// What is summed besides the forces. A barostat needs the stress at every step.
enum class Tallying : uint8_t { none, stress, all };

/// Every term of the force field.
template <class Executor, class Real>
class Forces {
 public:
  Forces(Workspace<Executor>& space, const Device& device, Neighbors<Executor, Real>& neighbors)
      : space_(space),
        neighbors_(neighbors),
        list_(neighbors.list()),
        tables_(space.model),
        forms_(tables_.view(*space.memory)),
        pairs_(space.model.settings.tuning),
        many_body_(space, neighbors),
        restraints_(space) {
    if (space.model.has_mesh()) mesh_.emplace(space, device);
    if (space.ranks.alone()) fit({}, {});
  }

  [[nodiscard]] const ForceSum<Real>& sum() const { return sum_; }

  /// For a pair list that has been given new room, with each rank's atoms in a box.
  void fit(const std::vector<Box>& boxes, const Cell& cell) {
    sum_.stride = (std::size_t{neighbors_.slots()} + 31) / 32 * 32;
    space_.arrays.fit_zeros(sum_.fine, 3 * sum_.stride);
    space_.arrays.fit_zeros(sum_.coarse, 3 * sum_.stride);
    sum_.slot_of = list_.slot_of;
    sum_.atom_of = list_.atom_of;
    many_body_.fit();
    if (mesh_) mesh_->fit(boxes, cell);
  }

  /// Leaves the forces in `sum`, and the energies and stresses in the tallies.
  void evaluate(Tallying tallying, bool cap) {
    const bool measure = begin(tallying, cap);
    const auto short_range = [&] {
      neighbors_.complete();
      add_pairs({0, list_.clusters}, measure);
      tally_pairs(measure);
      add_bonded(measure);
      many_body_.add(sum_, measure);
    };
    if (mesh_) {
      space_.executor.side_by_side([&] { mesh_->add(list_.slots, sum_, measure, {}); },
                                   short_range);
    } else {
      short_range();
    }
    restraints_.add(sum_, measure);
  }

  /// Likewise with ghosts. The pairs among the rank's own atoms are shared out between the
  /// exchanges, to hide each.
  void evaluate(Ghosts<Executor, Real>& ghosts, Tallying tallying, bool cap) {
    const bool measure = begin(tallying, cap);
    const auto exchanges = static_cast<int>(2 + (mesh_ ? mesh_->exchanges() : 0));
    int hidden = 0;
    const Hide hide = [&](comm::Halo& halo) {
      add_pairs(slice_of(list_.own_clusters, exchanges, hidden++), measure);
      const trace::Stage stage("exchange");
      halo.finish();
    };
    hide(ghosts.send_positions(list_));
    ghosts.place(list_);
    add_pairs({list_.own_clusters, list_.clusters - list_.own_clusters}, measure);
    add_bonded(measure);
    many_body_.add(sum_, measure, [&](Slot<Real>* slots) { ghosts.share(list_, slots); });
    comm::Halo& returning = ghosts.return_forces(sum_);
    if (mesh_ && mesh_->exchanges() == 0) mesh_->add(list_.slots, sum_, measure, {});
    hide(returning);
    ghosts.add_returned_forces(sum_);
    if (mesh_ && mesh_->exchanges() > 0) mesh_->add(list_.slots, sum_, measure, hide);
    tally_pairs(measure);
    restraints_.add(sum_, measure);

    Globals* globals = space_.state.globals;
    std::vector<std::span<double>> sums;
    if (measure) sums.push_back(doubles_of<ForceTallies>(&globals->tallies));
    if (mesh_) sums.push_back(doubles_of(&globals->spurious_force));
    space_.reduce(sums);
  }

 private:
  /// Returns whether there is anything to sum.
  bool begin(Tallying tallying, bool cap) {
    sum_.capped = cap;
    stress_only_ = tallying == Tallying::stress;
    return tallying != Tallying::none;
  }

  void add_pairs(Slice clusters, bool measure) {
    if (clusters.count == 0 || !has_pair_terms(space_.model)) return;
    const trace::Stage stage("pairs");
    pairs_(space_.executor,
           {space_.state, list_, forms_, sum_, clusters, stress_only_, neighbors_.layers()},
           measure);
  }

  void tally_pairs(bool measure) {
    if (!measure || !has_pair_terms(space_.model)) return;
    const trace::Stage stage("pairs");
    tallying<cluster_tally<Real>, &Tallies::pairs>(space_.executor, true, list_.clusters,
                                                   space_.state, list_);
  }

  template <auto Stage, auto Field, class Record, class... Args>
  void add_terms(const Repeated<Record>& terms, bool measure, const Args&... args) {
    if (terms.records == nullptr) return;
    tallying<Stage, Field>(space_.executor, measure, terms.count, space_.state, sum_, args...);
  }

  void add_bonded(bool measure) {
    const trace::Stage stage("bonded");
    const LocalTopology& terms = space_.state.topology;
    add_terms<bond<Real>, &Tallies::bonds>(terms.bonds, measure);
    add_terms<angle<Real>, &Tallies::angles>(terms.angles, measure);
    add_terms<dihedral<Real>, &Tallies::dihedrals>(terms.dihedrals, measure);
    add_terms<inversion<Real>, &Tallies::inversions>(terms.inversions, measure);
    add_terms<shell_spring<Real>, &Tallies::shells>(terms.shells, measure);
    add_terms<special_pair<Real>, &Tallies::special_pairs>(terms.special_pairs, measure, forms_,
                                                           mesh_ ? mesh_->alpha() : 0.);
  }

  Workspace<Executor>& space_;
  Neighbors<Executor, Real>& neighbors_;
  const PairList<Real>& list_;
  PairTables<Real> tables_;
  PairForms<Real> forms_;
  ForceSum<Real> sum_{};
  bool stress_only_ = false;
  PairForces<Executor, Real> pairs_;
  ManyBodyForces<Executor, Real> many_body_;
  RestraintForces<Executor, Real> restraints_;
  std::optional<Reciprocal<Executor, Real>> mesh_;
};

}  // namespace tercet::md
