#pragma once

#include "md/domain/grid.hpp"

namespace tercet::md {

/// Of the range of the longest term.
inline constexpr double default_skin_share = 0.2;

double default_skin(const std::vector<Vdw>& vdw, const ManyBody& many_body,
                    const Interactions& interactions);

/// Whether there is any vdw or Coulomb term.
inline bool has_pair_terms(const std::vector<Vdw>& vdw, const Interactions& interactions) {
  return !vdw.empty() || interactions.electrostatics.method != CoulombMethod::none;
}

inline bool has_pair_terms(const Model& model) {
  return has_pair_terms(model.vdw, model.settings.interactions);
}

/// Many-body terms alone have no use for the clusters' lists.
inline bool needs_pair_list(const Model& model) {
  return model.many_body.empty() || has_pair_terms(model) || model.settings.rdf.bins > 0;
}

/// The shape of a pair list. It follows from the input alone, never from timings.
struct ListLayout {
  double skin;
  Mat3d cell;  ///< in which pairs are sought: the system's, perhaps with shorter open edges
  BinGrid grid;
  uint32_t capacity;  ///< a first guess
  DomainGrid domains;
  double atom_radius = 0;      ///< of each atom's own list; 0 if there is none
  uint32_t atom_capacity = 0;  ///< a first guess
};

/// The same on every rank. Only the domains depend on their number.
ListLayout lay_out_list(const Model& model, const Configuration& configuration, const Cargo& cargo,
                        const comm::Group& ranks);

}  // namespace tercet::md
