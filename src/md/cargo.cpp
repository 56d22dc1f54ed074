#include "md/cargo.hpp"

#include <fmt/format.h>

#include <numeric>

#include "core/errors.hpp"
#include "md/block.hpp"

namespace tercet::md {

Cargo cargo_of(const System& system, const comm::Group& ranks) {
  const Configuration& given = system.configuration;
  const std::size_t atoms = atom_count(system.field);
  const comm::Share block = block_of(system.field, ranks);
  const bool whole = given.positions.size() == atoms;
  if (atoms == 0 || atoms > max_atoms || (!whole && given.positions.size() != block.count)) {
    throw InputError(fmt::format("found {} positions for {} atoms, expected one each, and 1 to {}",
                                 given.positions.size(), atoms, max_atoms));
  }
  const auto own = [&](const std::vector<Vec3d>& all) {
    if (all.size() != given.positions.size()) return std::vector<Vec3d>();
    const auto part = std::span(all).subspan(whole ? block.first : 0, block.count);
    return std::vector(part.begin(), part.end());
  };
  return {.first_atom = static_cast<uint32_t>(block.first),
          .positions = own(given.positions),
          .velocities = own(given.velocities)};
}

BlockRoute::BlockRoute(const std::vector<uint32_t>& ids, const comm::Share& block,
                       const comm::Group& ranks)
    : ranks_(ranks) {
  if (ranks.alone()) return;
  for (const comm::Share& other : ranks.gather_everywhere(block))
    cuts_.push_back(std::ranges::lower_bound(ids, other.first) - ids.begin());
  cuts_.push_back(std::ssize(ids));
  std::vector<uint32_t> came;
  for (const std::vector<uint32_t>& part : send(ids))
    came.insert(came.end(), part.begin(), part.end());
  // Not every id need come, so each one's place is the number of lower ones that have.
  std::vector<uint32_t> lower(block.count + 1);
  for (const uint32_t id : came) lower[id - block.first + 1] = 1;
  std::partial_sum(lower.begin(), lower.end(), lower.begin());
  for (const uint32_t id : came) places_.push_back(lower[id - block.first]);
}

}  // namespace tercet::md
