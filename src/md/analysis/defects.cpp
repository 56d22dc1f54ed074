#include "md/analysis/defects.hpp"

namespace tercet::md {
namespace {

bool takes_part(AtomKind kind) { return !kind.frozen && !kind.shell; }

/// A site goes if its index and name are those of an atom that is left out, or if all atoms of its
/// name are.
Lattice sites_that_count(const Lattice& all, std::span<const AtomKind> kinds) {
  std::vector<bool> has_atoms(all.names.size());
  std::vector<bool> has_counted(all.names.size());
  for (const AtomKind kind : kinds) {
    has_atoms[kind.type] = true;
    if (takes_part(kind)) has_counted[kind.type] = true;
  }
  Lattice kept{.names = all.names};
  for (std::size_t site = 0; site < all.labels.size(); ++site) {
    const auto [name, index] = all.labels[site];
    if (has_atoms[name] && !has_counted[name]) continue;
    if (index <= kinds.size() && kinds[index - 1].type == name && !takes_part(kinds[index - 1]))
      continue;
    kept.labels.push_back(all.labels[site]);
    kept.fractions.push_back(all.fractions[site]);
  }
  return kept;
}

/// The nearest atom in a site's cell.
struct Holder {
  uint32_t atom = SiteGrid::none;
  double squared_distance = infinity;
};

}  // namespace

DefectFinder::DefectFinder(const Lattice& lattice, const ForceField& field, const Cell& cell,
                           double radius, double reach)
    : kinds_(kinds_of(field, {0, atom_count(field)})),
      types_(field.types.size()),
      lattice_(sites_that_count(lattice, kinds_)),
      cell_(cell),
      grid_(lattice_.fractions, cell),
      radius_(radius),
      reach_(greater(reach, radius)) {}

Defects DefectFinder::find(std::span<const Vec3d> positions, const Mat3d& edges) const {
  Cell cell = cell_;
  cell.set_edges(edges);
  Defects found;
  DefectCounts& counts = found.counts;
  std::vector<Holder> holders(lattice_.labels.size());
  for (uint32_t atom = 0; atom < positions.size(); ++atom) {
    if (!takes_part(kinds_[atom])) continue;
    ++counts.surplus_atoms;
    const auto [site, squared_distance] = grid_.nearest(cell, positions[atom], reach_);
    if (site != SiteGrid::none && squared_distance < holders[site].squared_distance)
      holders[site] = {atom, squared_distance};
  }

  std::vector<bool> seated(positions.size());
  for (uint32_t site = 0; site < holders.size(); ++site) {
    const auto [atom, squared_distance] = holders[site];
    if (squared_distance < square(radius_)) {
      seated[atom] = true;
    } else {
      found.vacancies.push_back(site);
    }
    if (atom == SiteGrid::none) {
      ++counts.empty_cells;
      continue;
    }
    --counts.surplus_atoms;
    const uint32_t name = lattice_.labels[site].name;
    if (name < types_ && name != kinds_[atom].type) ++counts.antisites;
  }
  for (uint32_t atom = 0; atom < positions.size(); ++atom) {
    if (takes_part(kinds_[atom]) && !seated[atom]) found.interstitials.push_back(atom);
  }
  counts.interstitials = found.interstitials.size();
  counts.vacancies = found.vacancies.size();
  return found;
}

}  // namespace tercet::md
