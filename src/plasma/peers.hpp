// All that the ranks of a simulation tell each other while it steps.
#pragma once

#include <functional>
#include <initializer_list>
#include <optional>

#include "core/comm/halo.hpp"
#include "plasma/split.hpp"

namespace tercet::plasma {

/// The ranks that hold the other parts of a direction, or of both.
enum class Over : std::uint8_t { mu, theta, both };

/// An array by site, with ghost planes to fill.
struct Ghosted {
  template <class T>
  Ghosted(T* array, std::ptrdiff_t per_site, T* shifted = nullptr, bool only_at_seam = false)
      : values(reinterpret_cast<std::byte*>(array)),
        site_bytes(per_site * std::ptrdiff_t{sizeof(T)}),
        outbox(reinterpret_cast<std::byte*>(shifted)),
        seam_only(only_at_seam) {}

  std::byte* values;
  std::ptrdiff_t site_bytes;
  /// What goes across the seam in place of the array's own planes, if they have to be shifted.
  std::byte* outbox;
  bool seam_only;  ///< whether nothing reads the ghosts between two ranks' planes
};

/// Arrays are in the executor's memory. Each call follows the stages given so far, and later stages
/// follow it. Every rank makes every call, and none can be recorded in a graph.
class Peers {
 public:
  Peers(const Device& device, Split split, const Grid& grid,
        const std::function<std::unique_ptr<Courier>()>& new_courier);

  /// Whether there is nothing to send, so that a GPU can step with no word from the host.
  [[nodiscard]] bool none() const { return group(Over::both).alone() && !grid_.exchanges; }
  /// For what is on the host.
  [[nodiscard]] const comm::Group& group(Over over) const {
    return groups_.at(static_cast<std::size_t>(over));
  }

  /// In place, for a type made of doubles. Every rank gets the same bits.
  template <class T>
  void sum(Over over, T* values, int count) {
    reduce(over, values, size_of(count, sizeof(T)) / sizeof(double), comm::Number::real,
           comm::Reduction::sum);
  }
  void take_least(uint64_t* value) {
    reduce(Over::both, value, 1, comm::Number::natural, comm::Reduction::least);
  }

  /// The two planes at each end of theta set off for the neighbours' ghosts. They move on while
  /// stages run, and during the other calls here.
  void start_ghosts(std::initializer_list<Ghosted> arrays);
  void finish_ghosts();
  /// Likewise, for a small array that is needed at once.
  void swap_ghosts(const Ghosted& array);

  /// Each species' first and last planes of mu set off for the neighbours' `inbox`, which is by
  /// species, side and node.
  void start_mu_ghosts(const Ghosted& array, void* inbox);
  void finish_mu_ghosts();

 private:
  void reduce(Over over, void* values, std::size_t count, comm::Number number,
              comm::Reduction reduction);
  void start(comm::Halo& halo, std::initializer_list<Ghosted> arrays) const;

  Grid grid_;
  std::array<comm::Group, 3> groups_;
  std::optional<comm::Halo> halo_, small_halo_, mu_halo_;
  std::unique_ptr<Courier> courier_;  ///< for a GPU's sums
};

}  // namespace tercet::plasma
