// The records of a model: flat, and joined by indices, so that they upload as they are.
#pragma once

#include "core/slice.hpp"
#include "md/pattern.hpp"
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
  int32_t group = 0;    ///< from this atom's index to that of the first one it is constrained with
  int32_t unit = 0;     ///< likewise, of the first that is in its group or body. They share a rank.
  Slice exclusions;     ///< ascending differences of atom index
  int32_t core = 0;     ///< from a shell's index to its core's, whose unit it is in; else 0
  float freedom = 0;    ///< 3, less its shares of its bond constraints
  double ion_mass = 0;  ///< `mass`, with a shell's given to its core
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

struct ShellKind {
  double k2, k4;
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
  uint32_t leader;        ///< the id of its first atom
  uint32_t number;        ///< in the whole system, for its random numbers
  double mass;            ///< 0 if it is pinned
  Vec3d inverse_inertia;  ///< 0 about an axis on which it cannot turn
};

struct BodyMember {
  std::array<uint32_t, 1> atoms;
};

/// A site of one of a PMF constraint's two units. The weights of the first unit are negative.
struct PmfMember {
  std::array<uint32_t, 1> atoms;
  double weight;
};

/// What all copies of the PMF constraint share.
struct PmfShape {
  uint32_t members = 0;
  uint32_t in_first_unit = 0;
  double length = 0;
  double mobility = 0;  ///< the sum of weight^2 / mass
  bool large = false;   ///< so that a team of threads shares a copy
};

/// Two sites of different units in one bonded term, which one of them leads.
struct Link {
  std::array<uint32_t, 2> atoms;
  bool leads;  ///< the first does
};

/// The atoms of all the copies of one molecule.
struct MoleculeRun {
  uint32_t first_atom, first_site, sites;
};

/// The site of the atom with this id, which is its place in the force field's order.
TERCET_INLINE uint32_t site_with(const MoleculeRun* runs, uint32_t count, uint32_t id) {
  while (count > 1) {
    const uint32_t half = count / 2;
    const bool later = runs[half].first_atom <= id;
    runs += later ? half : 0;
    count = later ? count - half : half;
  }
  return runs->first_site + (id - runs->first_atom) % runs->sites;
}

struct BodyState {
  Vec3d centre, velocity, force;
  Mat3d axes;          ///< the rows are the body's axes in space
  Vec3d spin, torque;  ///< angular momentum and torque, in the body's frame
};

struct Body {
  BodyRecord record;
  BodyState state;
};

/// What is the same on every rank. `Array` is std::vector for its owner, and a pointer for a view.
template <template <class> class Array>
struct Kinds {
  Array<MoleculeRun> molecules;
  Array<SiteRecord> sites;
  Array<int32_t> exclusions;

  Array<TermKind<BondForm>> bond_kinds;
  Array<TermKind<AngleForm>> angle_kinds;
  Array<TermKind<DihedralForm>> dihedral_kinds;
  Array<TermKind<InversionForm>> inversion_kinds;
  Array<SpecialPairKind> special_pair_kinds;
  Array<TriangleKind> triangle_kinds;
  Array<ShellKind> shell_kinds;
  Array<double> bonded_tables;  ///< one after another; the kinds that use them say where
};

/// `List` is one of the forms in pattern.hpp.
template <template <class> class List>
struct Terms {
  List<TermRecord<2>> bonds, special_pairs;
  List<TermRecord<3>> angles, triangles;
  List<TermRecord<4>> dihedrals, inversions;

  /// Constraints other than triangles. A connected group of them is a run of rounds, and a round
  /// is a run of constraints that share no atom.
  List<ConstraintRecord> constraints;
  List<Slice> rounds, small_groups, large_groups;

  List<BodyMember> body_members;
  List<Slice> bodies;          ///< runs of members
  List<Link> links;            ///< in both orders; never repeated
  List<TermRecord<2>> shells;  ///< the core is first

  /// For each copy of the PMF constraint: its members, and the rounds of the bond constraints that
  /// are connected with them. Those are in no other group.
  List<PmfMember> pmf_members;
  List<Slice> pmf_groups;

  /// The results of `convert` for each list.
  template <template <class> class Other, class Self, class Convert>
  static Terms<Other> map(Self& t, Convert convert) {
    return {convert(t.bonds),        convert(t.special_pairs), convert(t.angles),
            convert(t.triangles),    convert(t.dihedrals),     convert(t.inversions),
            convert(t.constraints),  convert(t.rounds),        convert(t.small_groups),
            convert(t.large_groups), convert(t.body_members),  convert(t.bodies),
            convert(t.links),        convert(t.shells),        convert(t.pmf_members),
            convert(t.pmf_groups)};
  }
};

template <class T>
using Owned = std::vector<T>;
template <class T>
using Viewed = const T*;

struct Topology : Kinds<Owned>, Terms<Pattern> {};

/// That of a rank's atoms, on its device.
struct LocalTopology : Kinds<Viewed>, Terms<Repeated> {};

}  // namespace tercet::md
