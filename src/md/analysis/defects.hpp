// Point defects of a crystal, by two criteria that both start from each atom's nearest site.
#pragma once

#include <string>

#include "md/analysis/atom_kinds.hpp"
#include "md/analysis/site_grid.hpp"

namespace tercet::md {

/// Where atoms belong. It may have more sites than there are atoms, or fewer.
struct Lattice {
  struct Label {
    uint32_t name = 0;
    uint32_t index = 0;  ///< from 1
  };
  std::vector<std::string> names;  ///< the force field's types, and then any others
  std::vector<Label> labels;
  std::vector<Vec3d> fractions;  ///< of the cell, as SiteGrid takes them
};

struct DefectCounts {
  /// DL_POLY's criterion: a site is held by the nearest of the atoms within a sphere about it.
  uint64_t interstitials = 0, vacancies = 0;
  /// Wigner and Seitz's: an atom lies in the cell of its nearest site.
  uint64_t surplus_atoms = 0, empty_cells = 0;
  /// Cells whose nearest atom is not of the site's type.
  uint64_t antisites = 0;

  [[nodiscard]] uint64_t frenkel_pairs() const { return lesser(surplus_atoms, empty_cells); }
};

struct Defects {
  /// By the spheres: atoms, and sites of the finder's lattice, in order.
  std::vector<uint32_t> interstitials, vacancies;
  DefectCounts counts;
};

/// Shells and frozen atoms are left out, and so are their sites.
class DefectFinder {
 public:
  /// `radius` is that of the spheres. An atom with no site within `reach` lies in no cell.
  DefectFinder(const Lattice& lattice, const ForceField& field, const Cell& cell, double radius,
               double reach);

  /// Takes all atoms. The lattice stretches with the cell.
  [[nodiscard]] Defects find(std::span<const Vec3d> positions, const Mat3d& edges) const;
  [[nodiscard]] const Lattice& lattice() const { return lattice_; }
  [[nodiscard]] uint32_t type_of(uint32_t atom) const { return kinds_[atom].type; }

 private:
  std::vector<AtomKind> kinds_;
  std::size_t types_;
  Lattice lattice_;
  Cell cell_;
  SiteGrid grid_;
  double radius_, reach_;
};

}  // namespace tercet::md
