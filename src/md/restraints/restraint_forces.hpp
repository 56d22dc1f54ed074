#pragma once

#include "md/restraints/centre_fields.hpp"
#include "md/restraints/driven_walls.hpp"
#include "md/restraints/tethers.hpp"
#include "md/tallying.hpp"
#include "md/workspace.hpp"

namespace tercet::md {

/// Tethers and the external field.
template <class Executor, class Real>
class RestraintForces {
 public:
  explicit RestraintForces(Workspace<Executor>& space)
      : space_(space), executor_(space.executor), state_(space.state) {
    const Restraints& given = space.model.restraints;
    const Settings& settings = space.model.settings;
    Memory& memory = *space.memory;
    if (!given.tethers.empty()) {
      tethers_ = {memory.share(given.tethers), memory.share(given.tethered_sites),
                  memory.share(given.anchors), settings.ensemble.has_barostat()};
    }
    if (!given.field) return;
    field_ = {*given.field, memory.share(given.bare_sites), settings.start.step,
              memory.allocate_zeros<FieldSums>(1)};
    fit();
  }

  /// Once all other forces on the rank's atoms are in the sum. If `measure` is set, it leaves the
  /// rank's part of the tallies.
  void add(const ForceSum<Real>& sum, bool measure) {
    if (tethers_.sites == nullptr && field_.sites == nullptr) return;
    const trace::Stage stage("restraints");
    if (tethers_.sites != nullptr) {
      tallying<pull_to_anchor<Real>, &Tallies::tethers>(executor_, measure, state_.atoms, state_,
                                                        sum, tethers_);
    }
    if (field_.sites == nullptr) return;
    switch (field_.field.form) {
      case FieldForm::continuous_shear: return shear(sum);
      case FieldForm::piston: return push_piston(sum);
      case FieldForm::restrained_centre:
      case FieldForm::umbrella: return push_centres(sum, measure);
      case FieldForm::magnetic: note_velocities(); break;
      default: break;
    }
    tallying<push_atom<Real>, &Tallies::external>(executor_, measure, state_.atoms, state_, sum,
                                                  field_);
  }

 private:
  /// Only with several ranks does the number of atoms change, so a lone one allocates once.
  void fit() {
    if (field_.field.form == FieldForm::magnetic)
      space_.arrays.fit(field_.velocities, state_.atoms);
  }

  void note_velocities() {
    fit();
    executor_.template for_each<note_atom_velocity>(state_.atoms, state_, field_);
    executor_.template for_each<note_member_velocities>(state_.body_count, state_, field_);
  }

  void push_centres(const ForceSum<Real>& sum, bool measure) {
    executor_.template once<find_leaders>(state_, field_);
    space_.reduce({doubles_of(&field_.sums->leaders)});
    executor_.template sum<moments_of, note_moments>(state_.atoms, state_, field_);
    space_.reduce({doubles_of(&field_.sums->moments)});
    tallying<push_centre<Real>, &Tallies::external>(executor_, measure, state_.atoms, state_, sum,
                                                    field_);
  }

  void find_spurious_force() {
    if (!space_.model.has_mesh()) return;
    executor_.template once<note_spurious_force>(state_, field_);
    space_.reduce({doubles_of(&field_.sums->spurious_force)});
  }

  void shear(const ForceSum<Real>& sum) {
    find_spurious_force();
    executor_.template for_each<shear_mover<Real>>(state_.atoms + state_.body_count, state_, sum,
                                                   field_);
  }

  void push_piston(const ForceSum<Real>& sum) {
    find_spurious_force();
    executor_.template sum<piston_part<Real>, note_piston<Real>>(state_.atoms, state_, sum, field_);
    space_.reduce({doubles_of(&field_.sums->piston)});
    executor_.template for_each<drive_piston<Real>>(state_.atoms, state_, sum, field_);
  }

  Workspace<Executor>& space_;
  Executor& executor_;
  const State& state_;
  TetherWork tethers_{};
  FieldWork field_{};
};

}  // namespace tercet::md
