// Atoms on the host, as they enter and leave a simulation. Each rank then holds a block of them:
// whole molecules that follow one another in the force field's order.
#pragma once

#include "core/comm/group.hpp"
#include "md/state.hpp"

namespace tercet::md {

/// Arrays that are empty stand for zeros. Residents, in state.hpp, describes them.
struct Cargo {
  uint32_t first_atom = 0;
  std::vector<Vec3d> positions, listed, velocities, forces, origins, offsets;
  std::vector<BodyRecord> body_records;
  std::vector<BodyState> bodies;
  std::vector<Trend> trends;
};

/// The rank's block of a configuration, which may have all the atoms or only those.
Cargo cargo_of(const System& system, const comm::Group& ranks);

/// Takes values from the ranks that have some atoms to those whose blocks they are in.
class BlockRoute {
 public:
  /// `ids` rise. Every rank makes one, and makes each call.
  BlockRoute(const std::vector<uint32_t>& ids, const comm::Share& block, const comm::Group& ranks);

  /// One value for each id, to one for each that came to this block, in order.
  template <class T>
  [[nodiscard]] std::vector<T> operator()(std::vector<T> values) const {
    if (ranks_.alone()) return values;
    const std::vector<std::vector<T>> parts = send(values);
    values.resize(places_.size());
    auto place = places_.begin();
    for (const std::vector<T>& part : parts) {
      for (const T& value : part) values[*place++] = value;
    }
    return values;
  }

 private:
  template <class T>
  [[nodiscard]] std::vector<std::vector<T>> send(const std::vector<T>& values) const {
    std::vector<std::vector<T>> parts;
    for (std::size_t rank = 0; rank + 1 < cuts_.size(); ++rank)
      parts.emplace_back(values.begin() + cuts_[rank], values.begin() + cuts_[rank + 1]);
    return ranks_.deal(std::move(parts));
  }

  comm::Group ranks_;
  std::vector<std::ptrdiff_t> cuts_;  ///< of the values, between the ranks
  std::vector<uint32_t> places_;      ///< of those that come, in the order of their ranks
};

}  // namespace tercet::md
