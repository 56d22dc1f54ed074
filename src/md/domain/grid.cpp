#include "md/domain/grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>

#include "core/errors.hpp"

namespace tercet::md {
namespace {

/// The shape with the fewest ghosts. Of equals, that with the most layers along x, as the mesh has.
std::optional<Vec3<uint32_t>> best_shape(Vec3d widths, double cutoff, uint32_t ranks) {
  std::optional<Vec3<uint32_t>> best;
  double least = infinity;
  for (uint32_t x = ranks; x > 0; --x) {
    for (uint32_t y = ranks % x == 0 ? ranks / x : 0; y > 0; --y) {
      const Vec3<uint32_t> shape{x, y, ranks / x / y};
      if (x * y * shape.z != ranks) continue;
      double volume = 1;
      for (int axis = 0; axis < 3; ++axis) {
        const double share = cutoff * shape[axis] / widths[axis];
        volume *= share > 1 ? infinity : 1 + (shape[axis] > 1 ? 2 * share : 0);
      }
      if (!(volume < least * (1 - 1e-9))) continue;
      least = volume;
      best = shape;
    }
  }
  return best;
}

}  // namespace

Vec3<uint32_t> DomainGrid::place_of(int rank) const {
  const auto index = static_cast<uint32_t>(rank);
  return {index / shape.z / shape.y, index / shape.z % shape.y, index % shape.z};
}

Vec3<uint32_t> DomainGrid::centre_of(int rank) const {
  const Vec3<uint32_t> place = place_of(rank);
  const auto along = [&](int axis, std::size_t first) {
    const std::size_t at = first + place[axis];
    const uint64_t end = place[axis] + 1 < shape[axis] ? cuts[at + 1] : Arc::whole;
    return static_cast<uint32_t>((cuts[at] + end) / 2);
  };
  return {along(0, 0), along(1, shape.x), along(2, shape.x + shape.y)};
}

bool DomainGrid::hosts(int rank, int other) const {
  const Vec3<uint32_t> a = place_of(rank);
  const Vec3<uint32_t> b = place_of(other);
  int opposite = -1;
  uint32_t common = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const uint32_t ahead = (b[axis] + shape[axis] - a[axis]) % shape[axis];
    if (ahead != 0 && 2 * ahead != shape[axis]) return 2 * ahead < shape[axis];
    if (ahead == 0) common += a[axis];
    if (ahead != 0 && opposite < 0) opposite = axis;
  }
  // Each is as far ahead of the other. Taking turns gives all ranks about as many such faces.
  return opposite >= 0 &&
         (a[opposite] < b[opposite]) == ((common + static_cast<uint32_t>(opposite)) % 2 == 0);
}

Vec3<uint32_t> domain_shape(const Cell& cell, double cutoff, int ranks) {
  const auto count = static_cast<uint32_t>(ranks);
  if (const auto shape = best_shape(cell.widths, cutoff, count)) return *shape;
  double most = 1;
  for (int axis = 0; axis < 3; ++axis) most *= std::floor(cell.widths[axis] / cutoff);
  std::vector<uint32_t> near;
  for (uint32_t other = count; other > 0 && near.size() < 8; --other) {
    if (best_shape(cell.widths, cutoff, other)) near.insert(near.begin(), other);
  }
  for (uint32_t other = count; other <= lesser(most, 2. * count) && near.size() < 11; ++other) {
    if (best_shape(cell.widths, cutoff, other)) near.push_back(other);
  }
  throw InputError(fmt::format(
      "{} ranks cannot split a cell of {:.4g} x {:.4g} x {:.4g} Å into domains as wide as the "
      "cutoff of {:g} Å; counts that can include {}",
      ranks, cell.widths.x, cell.widths.y, cell.widths.z, cutoff, fmt::join(near, ", ")));
}

DomainGrid cut_into_domains(const Model& model, const Cargo& cargo, const Cell& cell,
                            const comm::Group& ranks) {
  if (ranks.alone()) return {};
  constexpr uint32_t shift = 20;
  constexpr uint32_t slices = 1U << (32 - shift);
  std::vector<uint64_t> counts(std::size_t{3} * slices);
  for (const Vec3d& position : cargo.positions) {
    const Slot<float> at = slot_at<float>(position * cell.inverse, 0);
    ++counts[at.x >> shift];
    ++counts[slices + (at.y >> shift)];
    ++counts[2 * slices + (at.z >> shift)];
  }
  ranks.reduce(std::span(counts));
  DomainGrid grid{domain_shape(cell, model.given_cutoff, ranks.size()), {}};
  for (int axis = 0; axis < 3; ++axis) {
    const uint64_t* own = &counts[static_cast<std::size_t>(axis) * slices];
    grid.cuts.push_back(0);
    uint64_t before = 0;
    uint32_t slice = 0;
    for (uint64_t layer = 1; layer < grid.shape[axis]; ++layer) {
      const uint64_t wanted = model.atoms * layer / grid.shape[axis];
      while (slice + 1 < slices && before + own[slice] / 2 < wanted) before += own[slice++];
      // In the middle of a gap, so that a plane of a crystal does not fall on the cut.
      uint32_t end = slice;
      while (end + 1 < slices && own[end] == 0) ++end;
      grid.cuts.push_back((slice + end) / 2 << shift);
    }
  }
  return grid;
}

BinGrid bins_over(const Box& box, Vec3<uint32_t> divisions) {
  const auto along = [](const Arc& arc, uint32_t all) {
    return lesser(static_cast<uint32_t>(arc.length * all >> 32U) + 1, all);
  };
  return {{along(box.x, divisions.x), along(box.y, divisions.y), along(box.z, divisions.z)},
          divisions,
          {box.x.first, box.y.first, box.z.first}};
}

}  // namespace tercet::md
