#pragma once

#include "md/manybody/tables.hpp"
#include "md/neighbors/neighbors.hpp"
#include "md/tallying.hpp"

namespace tercet::md {

/// A metal's passes all add to one tally.
template <class Real>
TERCET_INLINE void add_metal_tally(const State& state, const MetalWork<Real>& /*work*/,
                                   const Tally& part) {
  Tally& tally = state.globals->tallies.metal;
  tally = {tally.energy + part.energy, tally.stress + part.stress};
}

TERCET_INLINE void clear_metal_tally(const State& state) { state.globals->tallies.metal = {}; }

/// Metals, Tersoff's potential, and three- and four-body terms. Each atom's terms belong to its
/// rank.
template <class Executor, class Real>
class ManyBodyForces {
 public:
  /// Gives ghosts the last word of their owners' slots.
  using Share = std::function<void(Slot<Real>*)>;

  ManyBodyForces(Workspace<Executor>& space, const Neighbors<Executor, Real>& neighbors)
      : space_(space),
        neighbors_(neighbors),
        bands_(metal_bands<Real>(space.model, *space.memory)),
        tersoff_(tersoff_forms<Real>(space.model, *space.memory)),
        three_body_(three_body_kinds(space.model, *space.memory)),
        four_body_(four_body_kinds(space.model, *space.memory)) {}

  /// For a list that has been given new room.
  void fit() {
    if (!bands_.empty()) space_.arrays.fit_zeros(embedded_, neighbors_.slots());
  }

  void add(const ForceSum<Real>& sum, bool measure, const Share& share = {}) {
    if (space_.model.many_body.empty()) return;
    const PairList<Real>& pairs = neighbors_.list();
    const AtomList& list = neighbors_.atom_list();
    if (measure && !bands_.empty()) space_.executor.template once<clear_metal_tally>(space_.state);
    for (const MetalBand<Real>& band : bands_) {
      const MetalWork<Real> work{band, list, pairs.slots, pairs.types, embedded_, sum};
      pass<metal_density<Real>>(work, measure);
      if (share) share(embedded_);
      pass<metal_force<Real>>(work, measure);
    }
    if (tersoff_.bonds != nullptr) {
      run<tersoff_site<Real>, &Tallies::tersoff>(
          TersoffWork<Real>{tersoff_, list, pairs.slots, pairs.types, sum}, measure);
    }
    add_stars<&Tallies::three_body>(three_body_, sum, measure);
    add_stars<&Tallies::four_body>(four_body_, sum, measure);
  }

 private:
  template <auto Stage>
  void pass(const MetalWork<Real>& work, bool measure) {
    const trace::Stage stage("many-body");
    const State& state = space_.state;
    if (measure) {
      space_.executor.template sum<Stage, add_metal_tally<Real>>(state.atoms, state, work);
    } else {
      space_.executor.template for_each<discarding<Stage, State, MetalWork<Real>>>(state.atoms,
                                                                                   state, work);
    }
  }

  template <auto Stage, auto Field, class Work>
  void run(const Work& work, bool measure) {
    const trace::Stage stage("many-body");
    tallying<Stage, Field>(space_.executor, measure, space_.state.atoms, space_.state, work);
  }

  template <auto Field, class Kind>
  void add_stars(const StarKinds<Kind>& star, const ForceSum<Real>& sum, bool measure) {
    if (star.kinds == nullptr) return;
    const PairList<Real>& pairs = neighbors_.list();
    run<star_terms<Real, Kind>, Field>(
        StarWork<Real, Kind>{star.kinds, star.kinds_of, neighbors_.atom_list(), pairs.slots,
                             pairs.types, sum},
        measure);
  }

  Workspace<Executor>& space_;
  const Neighbors<Executor, Real>& neighbors_;
  std::vector<MetalBand<Real>> bands_;
  TersoffForms<Real> tersoff_;
  StarKinds<ThreeBodyKind> three_body_;
  StarKinds<FourBodyKind> four_body_;
  Slot<Real>* embedded_ = nullptr;
};

}  // namespace tercet::md
