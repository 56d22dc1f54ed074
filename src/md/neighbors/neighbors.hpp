#pragma once

#include <algorithm>

#include "core/trace/scope.hpp"
#include "md/backend.hpp"
#include "md/neighbors/build_list.hpp"
#include "md/neighbors/sorting.hpp"

namespace tercet::md {

/// Owns the pair list, and keeps it valid without a word from the host.
template <class Executor, class Real>
class Neighbors {
 public:
  Neighbors(Executor& executor, Memory& memory, const Blueprint& blueprint) : executor_(executor) {
    const Model& model = blueprint.model;
    const uint32_t atoms = model.atoms();
    list_.radius = model.settings.interactions.cutoff + blueprint.layout.skin;
    list_.steps_kept = model.settings.tuning.list_lifetime - 1;
    list_.hides_images = model.hides_images();
    list_.filters = list_.hides_images || !model.topology.exclusions.empty() ||
                    std::ranges::any_of(model.topology.sites, &SiteRecord::frozen);
    list_.grid = blueprint.layout.grid;
    list_.clusters = (atoms + cluster_size - 1) / cluster_size;
    list_.anchors = memory.allocate_zeros<Slot<float>>(atoms);
    list_.slot_of = memory.allocate_zeros<uint32_t>(atoms);
    list_.atom_of = memory.allocate_zeros<uint32_t>(atoms);
    list_.slots = memory.allocate_zeros<Slot<Real>>(atoms);
    list_.types = memory.allocate_zeros<uint16_t>(atoms);
    list_.bin_counts = memory.allocate_zeros<uint32_t>(list_.grid.bins() + 1);
    list_.bin_starts = memory.allocate<uint32_t>(list_.grid.bins() + 1);
    list_.arrivals = memory.allocate<uint32_t>(atoms);
    list_.counts = memory.allocate_zeros<uint32_t>(list_.clusters);
    list_.tallies = memory.allocate<PairTally>(list_.clusters);
    reserve(blueprint.layout.capacity);
  }

  [[nodiscard]] const PairList<Real>& list() const { return list_; }
  [[nodiscard]] std::size_t entry_bytes() const { return entries_->bytes_held(); }

  /// Makes room for this many neighbours of each cluster, and loses those listed.
  void reserve(uint32_t capacity) {
    list_.capacity = (capacity + 31) / 32 * 32;
    entries_.reset();
    entries_ = executor_.new_memory();
    list_.neighbors = entries_->template allocate<uint32_t>(list_.first_entry(list_.clusters));
    list_.masks = entries_->template allocate<uint8_t>(list_.first_entry(list_.clusters));
    entries_->zero(list_.counts, list_.clusters);
  }

  /// Takes the drifted positions.
  void update(const State& state, bool keep) {
    const trace::Stage stage("pair list");
    executor_.template for_each<place_atom<Real>>(state.atoms, state, list_, keep);
    if (keep) return;
    executor_.when(&state.globals->rebuild, [&] {
      executor_.template for_each<count_in_bin<Real>>(state.atoms, state, list_);
      executor_.prefix_sum(list_.bin_counts, list_.bin_starts, list_.grid.bins() + 1);
      executor_.template for_each<enter_bin<Real>>(state.atoms, list_);
      executor_.template for_each<take_slot<Real>>(state.atoms, state, list_);
      build_list(executor_, state, list_);
    });
  }

  std::vector<std::array<uint32_t, 2>> pairs(uint32_t atoms) {
    const auto fetch = [&]<class T>(const T* array, std::size_t count) {
      std::vector<T> copy(count);
      entries_->copy(copy.data(), array, count);
      return copy;
    };
    const auto atom_of = fetch(list_.atom_of, atoms);
    const auto counts = fetch(list_.counts, list_.clusters);
    const auto neighbors = fetch(list_.neighbors, list_.first_entry(list_.clusters));
    const auto masks = fetch(list_.masks, neighbors.size());
    std::vector<std::array<uint32_t, 2>> found;
    for (uint32_t slot = 0; slot < atoms; ++slot) {
      const std::size_t first = list_.first_entry(slot / cluster_size);
      for (std::size_t entry = first; entry < first + counts[slot / cluster_size]; ++entry) {
        const auto [low, high] = std::minmax(atom_of[slot], atom_of[neighbors[entry]]);
        if ((masks[entry] >> slot % cluster_size & 1U) != 0) found.push_back({low, high});
      }
    }
    std::ranges::sort(found);
    return found;
  }

 private:
  Executor& executor_;
  PairList<Real> list_{};
  std::unique_ptr<Memory> entries_;
};

}  // namespace tercet::md
