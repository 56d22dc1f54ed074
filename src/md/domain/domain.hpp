#pragma once

#include "md/domain/ghosts.hpp"
#include "md/domain/migration.hpp"

namespace tercet::md {

/// For each edge, the least distance from the point opposite a domain's centre to an atom, going
/// forwards and going backwards.
using Clearances = std::array<uint64_t, 6>;

/// Atoms are taken in runs, since a GPU would queue for the six results.
inline constexpr uint32_t bounded_together = 64;

TERCET_INLINE void bound_atoms(const Slot<float>* anchors, uint32_t atoms, Vec3<uint32_t> opposite,
                               Clearances* clearances, uint32_t run) {
  std::array<uint32_t, 6> least{~0U, ~0U, ~0U, ~0U, ~0U, ~0U};
  const uint32_t end = lesser(atoms, (run + 1) * bounded_together);
  for (uint32_t atom = run * bounded_together; atom < end; ++atom) {
    const Slot<float> at = anchors[atom];
    const std::array<uint32_t, 3> ahead{at.x - opposite.x, at.y - opposite.y, at.z - opposite.z};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      least[2 * axis] = lesser(least[2 * axis], ahead[axis]);
      least[2 * axis + 1] = lesser(least[2 * axis + 1], ~ahead[axis]);
    }
  }
  for (std::size_t k = 0; k < least.size(); ++k) atomic_min((*clearances)[k], least[k]);
}

/// A rank's part of the cell. A unit may reach out of it by any distance, so ghosts are chosen by
/// the box around the atoms that the rank really has.
template <class Executor, class Real>
class Domain {
 public:
  Domain(Workspace<Executor>& space, const Blueprint& blueprint)
      : migrate(space, blueprint.layout.domains),
        ghosts(space, blueprint.device),
        space_(space),
        grid_(blueprint.layout.domains),
        clearances_(space.memory->template allocate<Clearances>(1)) {}

  /// After migration.
  void choose_ghosts(const Cell& cell, const Slot<float>* anchors, SharedPattern<Link> links) {
    boxes_ = space_.ranks.gather_everywhere(box_around(anchors));
    ghosts.choose(grid_, boxes_, cell, anchors, links);
  }

  /// Around each rank's atoms, as they were listed.
  [[nodiscard]] const std::vector<Box>& boxes() const { return boxes_; }
  [[nodiscard]] const Box& box() const {
    return boxes_[static_cast<std::size_t>(space_.ranks.rank())];
  }

  Migration<Executor> migrate;
  Ghosts<Executor, Real> ghosts;

 private:
  Box box_around(const Slot<float>* anchors) {
    const uint32_t atoms = space_.state.atoms;
    if (atoms == 0) return {};
    constexpr uint32_t half = 1U << 31U;
    const Vec3<uint32_t> opposite =
        grid_.centre_of(space_.ranks.rank()) + Vec3<uint32_t>{half, half, half};
    Clearances found;
    found.fill(Arc::whole);
    space_.memory->copy(clearances_, &found, 1);
    space_.executor.template for_each<bound_atoms>((atoms - 1) / bounded_together + 1, anchors,
                                                   atoms, opposite, clearances_);
    space_.memory->copy(&found, clearances_, 1);
    const auto arc = [&](uint32_t from, uint64_t before, uint64_t after) {
      return Arc{from + static_cast<uint32_t>(before), Arc::whole - before - after};
    };
    return {arc(opposite.x, found[0], found[1]), arc(opposite.y, found[2], found[3]),
            arc(opposite.z, found[4], found[5])};
  }

  Workspace<Executor>& space_;
  const DomainGrid& grid_;
  Clearances* clearances_;
  std::vector<Box> boxes_;
};

}  // namespace tercet::md
