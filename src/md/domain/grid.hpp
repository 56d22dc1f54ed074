#pragma once

#include "md/domain/box.hpp"
#include "md/model.hpp"

namespace tercet::md {

/// Planes that cut the cell into one domain for each rank. They stretch with the cell.
struct DomainGrid {
  Vec3<uint32_t> shape{1, 1, 1};
  /// Where each layer of domains begins: along x, then y, then z.
  std::vector<uint32_t> cuts{0, 0, 0};

  [[nodiscard]] Vec3<uint32_t> place_of(int rank) const;
  [[nodiscard]] Vec3<uint32_t> centre_of(int rank) const;
  /// Of two ranks, one evaluates all the pairs between them, with ghosts of the other's atoms.
  [[nodiscard]] bool hosts(int rank, int other) const;
};

/// Throws InputError, with counts that do, unless domains can be a cutoff wide.
Vec3<uint32_t> domain_shape(const Cell& cell, double cutoff, int ranks);

/// The layers along each edge start with equal numbers of atoms.
DomainGrid cut_into_domains(const Model& model, const Cargo& cargo, const Cell& cell,
                            const comm::Group& ranks);

/// The bins of a pair list that cover a box.
BinGrid bins_over(const Box& box, Vec3<uint32_t> divisions);

/// A DomainGrid, for the device.
struct DomainMap {
  Vec3<uint32_t> shape;
  const uint32_t* cuts;

  [[nodiscard]] TERCET_INLINE uint32_t rank_at(const Slot<float>& at) const {
    const auto layer = [](const uint32_t* starts, uint32_t layers, uint32_t fraction) {
      uint32_t found = 0;
      for (uint32_t k = 1; k < layers; ++k) found += starts[k] <= fraction ? 1U : 0U;
      return found;
    };
    return (layer(cuts, shape.x, at.x) * shape.y + layer(cuts + shape.x, shape.y, at.y)) * shape.z +
           layer(cuts + shape.x + shape.y, shape.z, at.z);
  }
};

}  // namespace tercet::md
