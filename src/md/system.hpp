// What is simulated: a force field and a configuration, in the units of units.hpp, with angles in
// radians and indices from 0.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "md/external_field.hpp"
#include "md/materials.hpp"
#include "md/matrix.hpp"

namespace tercet::md {

// The forms of the potentials. Their parameters are in the order of a line of FIELD. The first
// parameter of a bonded `table` is its index in `ForceField::bonded_tables`.

enum class BondForm : uint8_t {
  harmonic,
  morse,
  twelve_six,
  lennard_jones,
  restrained,
  quartic,
  buckingham,
  coulomb,
  fene,
  mm3,
  table
};

enum class AngleForm : uint8_t {
  harmonic,
  quartic,
  truncated,
  screened,
  screened_vessal,
  truncated_vessal,
  harmonic_cosine,
  cosine,
  mm3_stretch_bend,
  stretch_stretch,
  stretch_bend,
  compass,
  mm3,
  kky,
  table
};

enum class DihedralForm : uint8_t {
  cosine,
  harmonic,
  harmonic_cosine,
  triple_cosine,
  ryckaert,
  fluorinated_ryckaert,
  opls,
  table
};

enum class TetherForm : uint8_t { harmonic, restrained, quartic };

enum class VdwForm : uint8_t {
  twelve_six,
  lennard_jones,
  cohesive_lennard_jones,
  n_m,
  buckingham,
  born_huggins_meyer,
  hydrogen_bond,
  morse,
  morse_twelve,
  shifted_n_m,
  wca,
  dpd,
  n_dpd,
  buffered_14_7,
  rydberg,
  zbl,
  zbl_morse,
  zbl_buckingham,
  tapered_lennard_jones,
  tapered_twelve_six,
  tapered_buckingham,
  frenkel,
  sanderson,
  stillinger_weber,
  table
};

using Parameters = std::array<double, 7>;

template <class Form, std::size_t Sites>
struct Term {
  Form form{};
  std::array<uint32_t, Sites> sites{};  ///< within the molecule
  Parameters parameters{};
  bool excludes = true;  ///< takes its pairs out of the non-bonded sums
};

using Bond = Term<BondForm, 2>;
/// The apex is the second site.
using Angle = Term<AngleForm, 3>;
/// The central atom is the first site.
using Inversion = Term<InversionForm, 4>;

/// `parameters` leaves out the 1-4 factors, so those of opls are A0, A1, A2, A3 and φ0.
struct Dihedral : Term<DihedralForm, 4> {
  double coulomb_scale = 0;
  double vdw_scale = 0;
};

struct Constraint {
  std::array<uint32_t, 2> sites{};
  double length = 0;
};

/// Holds a site to where it was at the start.
struct Tether {
  TetherForm form{};
  uint32_t site = 0;
  std::array<double, 3> parameters{};
};

/// Either all shells have mass, or none has and they are relaxed.
struct Shell {
  uint32_t core = 0, shell = 0;
  double k2 = 0, k4 = 0;  ///< U = k2 r^2 / 2 + k4 r^4 / 24
};

/// Fixes the distance between two weighted centres, in each copy of a molecule.
struct PmfConstraint {
  struct Member {
    uint32_t site = 0;
    double weight = 0;  ///< those of a unit add up to 1
  };
  std::array<std::vector<Member>, 2> units;
  double length = 0;
};

struct Site {
  uint32_t type = 0;
  double mass = 0;
  double charge = 0;
  bool frozen = false;
};

struct Molecule {
  std::string name;
  uint32_t copies = 0;
  std::vector<Site> sites;
  std::vector<Constraint> constraints;
  std::vector<std::vector<uint32_t>> rigid_bodies;
  std::vector<Bond> bonds;
  std::vector<Angle> angles;
  std::vector<Dihedral> dihedrals;
  std::vector<Inversion> inversions;
  std::vector<Shell> shells;
  std::vector<Tether> tethers;
  std::optional<PmfConstraint> pmf;  ///< in one kind of molecule at the most
};

/// Values at r = spacing, 2 spacing, and so on: at least four of each.
struct PairTable {
  double spacing = 0;
  std::vector<double> energy;  ///< U
  std::vector<double> virial;  ///< -r dU/dr
  double tail_energy = 0;      ///< the integral of r^2 U beyond the cutoff
  double tail_virial = 0;      ///< and of r^3 dU/dr
};

struct Vdw {
  std::array<uint32_t, 2> types{};
  VdwForm form{};
  Parameters parameters{};
  PairTable table;
};

/// U and dU/dx, against a length or an angle.
struct BondedTable {
  Curve energy, slope;
};

struct ForceField {
  std::vector<std::string> types;
  std::vector<Molecule> molecules;
  std::vector<Vdw> vdw;  ///< at most one for each pair of types, mixed ones included
  std::vector<BondedTable> bonded_tables;
  ManyBody many_body;
  std::optional<ExternalField> external;
};

enum class Boundary : uint8_t {
  none = 0,
  cubic = 1,
  orthorhombic = 2,
  parallelepiped = 3,
  slab = 6
};

constexpr bool is_open(Boundary boundary) {
  return boundary == Boundary::none || boundary == Boundary::slab;
}

/// Atoms are in the force field's order: by molecule, then copy, then site. Of several ranks, each
/// may have only its block of them.
struct Configuration {
  Boundary boundary = Boundary::cubic;
  /// The edges, as rows, about the origin. An open direction has one too, which encloses the atoms
  /// and is at least three cutoffs long; it gives the volume, and the period of a mesh.
  Mat3d cell{};
  std::vector<Vec3d> positions;
  std::vector<Vec3d> velocities;  ///< may be empty
};

struct System {
  ForceField field;
  Configuration configuration;
};

inline std::size_t atom_count(const ForceField& field) {
  std::size_t count = 0;
  for (const Molecule& molecule : field.molecules) count += molecule.copies * molecule.sites.size();
  return count;
}

/// Calls `visit(atom, site)` for each atom in order.
template <class Visit>
void for_each_atom(const ForceField& field, Visit visit) {
  uint32_t atom = 0;
  for (const Molecule& molecule : field.molecules) {
    for (uint32_t copy = 0; copy < molecule.copies; ++copy) {
      for (const Site& site : molecule.sites) visit(atom++, site);
    }
  }
}

inline constexpr std::size_t max_atoms = 1'000'000'000;
inline constexpr std::size_t max_types = 1024;

}  // namespace tercet::md
