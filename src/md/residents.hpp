// A rank's atoms: room for them, their way to and from the host, and copies of them.
#pragma once

#include "md/arrays.hpp"
#include "md/model.hpp"
#include "md/state.hpp"

namespace tercet::md {

/// Makes room for so many atoms and bodies, and loses those that were there.
void fit_residents(Arrays& arrays, const Model& model, Residents& residents, uint32_t atoms,
                   uint32_t bodies);
/// Makes room for ghosts after them.
void fit_ghosts(Arrays& arrays, Residents& residents, uint32_t ghosts);

/// All but the sites, which follow from the ids.
void load(Arrays& arrays, Memory& memory, const Model& model, const Cargo& cargo,
          Residents& residents);

/// Each rank's block of the atoms that all have now.
Cargo unload(Memory& memory, const Residents& residents, const comm::Share& block,
             const comm::Group& ranks);

/// All that an atom has, on its way to other arrays.
struct AtomParcel {
  uint32_t id, site;
  Vec3d position, listed, velocity, drifted_velocity, force, origin, offset;
  Search search;

  TERCET_INLINE static uint32_t count(const Residents& from) { return from.atoms; }
  TERCET_INLINE static uint32_t id_at(const Residents& from, uint32_t k) { return from.ids[k]; }
  [[nodiscard]] TERCET_INLINE uint32_t key() const { return id; }

  TERCET_INLINE static AtomParcel pack(const Residents& from, uint32_t k) {
    return {from.ids[k],
            from.site_of[k],
            from.positions[k],
            from.listed[k],
            from.velocities[k],
            from.drifted_velocities[k],
            from.forces[k],
            from.origins[k],
            from.offsets != nullptr ? from.offsets[k] : Vec3d{},
            from.searches != nullptr ? from.searches[k] : Search{}};
  }

  TERCET_INLINE void unpack(const Residents& to, uint32_t k) const {
    to.ids[k] = id;
    to.site_of[k] = site;
    to.drifted_positions[k] = to.positions[k] = position;
    to.listed[k] = listed;
    to.drifted_velocities[k] = drifted_velocity;
    to.velocities[k] = velocity;
    to.forces[k] = force;
    to.origins[k] = origin;
    if (to.offsets != nullptr) to.offsets[k] = offset;
    if (to.searches != nullptr) to.searches[k] = search;
  }
};

/// Likewise for a rigid body, which goes by the id of its first atom.
struct BodyParcel : Body {
  TERCET_INLINE static uint32_t count(const Residents& from) { return from.body_count; }
  TERCET_INLINE static uint32_t id_at(const Residents& from, uint32_t k) {
    return from.body_records[k].leader;
  }
  [[nodiscard]] TERCET_INLINE uint32_t key() const { return record.leader; }

  TERCET_INLINE static BodyParcel pack(const Residents& from, uint32_t k) {
    return {{from.body_records[k], from.bodies[k]}};
  }
  TERCET_INLINE void unpack(const Residents& to, uint32_t k) const {
    to.body_records[k] = record;
    to.bodies[k] = state;
  }
};

/// Room to keep a lone rank's atoms. It shares the arrays that a step does not depend on.
Residents make_spare(Memory& memory, const Residents& residents);

/// Copies an atom, or after the atoms a body, to a spare or back.
TERCET_INLINE void copy_mover(const Residents& to, const Residents& from, uint32_t mover) {
  if (mover >= to.atoms) {
    BodyParcel::pack(from, mover - to.atoms).unpack(to, mover - to.atoms);
  } else if (to.ids != from.ids) {
    AtomParcel::pack(from, mover).unpack(to, mover);
  } else {
    to.drifted_positions[mover] = to.positions[mover] = from.positions[mover];
    to.velocities[mover] = from.velocities[mover];
    to.forces[mover] = from.forces[mover];
    if (to.searches != nullptr) to.searches[mover] = from.searches[mover];
  }
}

TERCET_INLINE void copy_globals(Globals* to, Globals* from, bool drop_list) {
  from->steps_taken = 0;
  *to = *from;
  if (drop_list) to->list_cell = {};
}

}  // namespace tercet::md
