// What the analyses compare a frame with: the lattices of REFERENCE and REFERENCE1, and CONFIG.
#pragma once

#include "md/analysis/defects.hpp"
#include "md/dlpoly/job.hpp"

namespace tercet::md::output {

struct Reference {
  std::string name;  ///< of its file
  Lattice lattice;   ///< on the first rank
};

struct Baselines {
  std::vector<Reference> references;
  std::vector<Vec3d> origins;  ///< for RSDDAT: this rank's atoms, as fractions of the cell
};

/// Those that the job's schedule needs. It adds to the job's inputs and warnings, takes a search
/// that has no lattice off the schedule, and throws InputError. Every rank calls it, while the job
/// has its positions.
Baselines read_baselines(dlpoly::Job& job);

/// The blocks of all ranks in order, on the first.
std::vector<Vec3d> gathered(const std::vector<Vec3d>& block, const comm::Group& ranks);

}  // namespace tercet::md::output
