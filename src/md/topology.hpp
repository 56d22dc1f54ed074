// The records of a model: flat, and joined by indices, so that they upload as they are.
#pragma once

#include "core/slice.hpp"
#include "md/system.hpp"

namespace tercet::md {

/// A site of a molecule, shared by all of its copies.
struct SiteRecord {
  double mass = 0;          ///< 0 unless the atom moves by itself: not frozen, and in no rigid body
  double inverse_mass = 0;  ///< likewise
  double charge = 0;        ///< scaled, so that a product over a distance is an energy
  uint32_t type = 0;
  bool frozen = false;
  bool in_body = false;
  int32_t group = 0;  ///< from this atom's index to that of the first one it is constrained with
  Slice exclusions;   ///< ascending differences of atom index
};

template <std::size_t Atoms>
struct TermRecord {
  std::array<uint32_t, Atoms> atoms;
  uint32_t kind;
};

template <class Form>
struct TermKind {
  Form form;
  Parameters parameters;
};

/// What a pair within a molecule has besides, or in place of, its non-bonded energy.
struct SpecialPairKind {
  double coulomb_scale = 0;
  double vdw_scale = 0;
  bool excluded_from_mesh = false;
  bool one_four = false;  ///< must stay within the cutoff
};

/// A rigid isosceles triangle with equal masses at its base, as in water.
struct TriangleKind {
  double apex_mass;
  double base_mass;
  double apex_to_centre;  ///< of mass
  double centre_to_base;
  double half_base;
};

struct ConstraintRecord {
  std::array<uint32_t, 2> atoms;
  double length;
};

/// A rigid body. Its frame is that of its principal axes, about its centre of mass or frozen pivot.
struct BodyRecord {
  Slice members;
  double mass;            ///< 0 if it is pinned
  Vec3d inverse_inertia;  ///< 0 about an axis on which it cannot turn
};

struct BodyMember {
  Vec3d offset;
  uint32_t atom;
};

struct BodyState {
  Vec3d centre, velocity, force;
  Mat3d axes;          ///< the rows are the body's axes in space
  Vec3d spin, torque;  ///< angular momentum and torque, in the body's frame
};

/// The arrays of a model. `Array` is std::vector for its owner, and a pointer for a view.
template <template <class> class Array>
struct Topology {
  Array<uint32_t> site_of;
  Array<SiteRecord> sites;
  Array<int32_t> exclusions;

  Array<TermRecord<2>> bonds, special_pairs;
  Array<TermRecord<3>> angles, triangles;
  Array<TermRecord<4>> dihedrals, inversions;
  Array<TermKind<BondForm>> bond_kinds;
  Array<TermKind<AngleForm>> angle_kinds;
  Array<TermKind<DihedralForm>> dihedral_kinds;
  Array<TermKind<InversionForm>> inversion_kinds;
  Array<SpecialPairKind> special_pair_kinds;
  Array<TriangleKind> triangle_kinds;

  /// Constraints other than triangles. A connected group of them is a run of rounds, and a round
  /// is a run of constraints that share no atom.
  Array<ConstraintRecord> constraints;
  Array<Slice> rounds, small_groups, large_groups;

  Array<BodyRecord> bodies;
  Array<BodyMember> body_members;
};

template <class T>
using Owned = std::vector<T>;
template <class T>
using Viewed = const T*;

}  // namespace tercet::md
