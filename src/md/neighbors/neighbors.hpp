#pragma once

#include <algorithm>

#include "md/neighbors/atom_list.hpp"
#include "md/neighbors/build_list.hpp"
#include "md/neighbors/sorting.hpp"
#include "md/neighbors/unwrapping.hpp"
#include "md/workspace.hpp"

namespace tercet::md {

TERCET_INLINE void set_anchor(const State& state, Slot<float>* anchors, uint32_t first,
                              uint32_t index) {
  anchors[first + index] = anchor_of(state, first + index);
}

/// Owns the pair list, and the atoms' own lists.
template <class Executor, class Real>
class Neighbors {
 public:
  Neighbors(Workspace<Executor>& space, const Blueprint& blueprint)
      : space_(space),
        executor_(space.executor),
        state_(space.state),
        lists_pairs_(needs_pair_list(space.model)) {
    const Model& model = blueprint.model;
    list_.radius = space.rules.list_radius;
    list_.steps_kept = model.settings.tuning.list_lifetime - 1;
    list_.hides_images = model.hides_images();
    list_.filters = list_.hides_images || !model.topology.exclusions.empty() ||
                    std::ranges::any_of(model.topology.sites, &SiteRecord::frozen);
    list_.unwraps = blueprint.device.self_halo;
    list_.capacity = whole_lines(blueprint.layout.capacity);
    list_.spare_used = space.memory->template allocate<uint32_t>(1);
    atom_list_.radius = blueprint.layout.atom_radius;
    atom_list_.capacity = blueprint.layout.atom_capacity;
    atom_list_.shortage = space.memory->template allocate<uint64_t>(1);
    clear_shortage();
    if (!space.ranks.alone()) return;
    fit(blueprint.layout.grid, {});
    if (on_gpu && lists_pairs_ && !list_.unwraps) {
      layers_ = {static_cast<float>(state_.cutoff),
                 static_cast<float>(Layers::count / blueprint.layout.skin),
                 space.memory->template allocate_zeros<uint32_t>(std::size_t{list_.clusters} *
                                                                 Layers::count),
                 space.memory->template allocate_zeros<uint32_t>(Layers::count)};
    }
  }

  [[nodiscard]] const PairList<Real>& list() const { return list_; }
  [[nodiscard]] const AtomList& atom_list() const { return atom_list_; }
  [[nodiscard]] const Layers& layers() const { return layers_; }
  [[nodiscard]] uint32_t slots() const { return slots_; }

  /// Makes room for the rank's atoms and ghosts.
  void fit(const BinGrid& grid, GhostCounts ghosts) {
    const auto clusters_for = [](uint32_t atoms) {
      return (atoms + cluster_size - 1) / cluster_size;
    };
    list_.grid = grid;
    list_.atoms = state_.atoms;
    list_.ghosts = ghosts.near;
    list_.fringe = ghosts.fringe;
    list_.own_clusters = clusters_for(list_.atoms);
    list_.clusters = list_.own_clusters + clusters_for(ghosts.near);
    others_ = ghosts.linked;
    slots_ = list_.atoms + list_.gap() + ghosts.binned() + others_;
    Arrays& arrays = space_.arrays;
    arrays.fit(list_.anchors, slots_, anchored_);
    for (uint32_t** array : {&list_.slot_of, &list_.atom_of, &list_.ids, &list_.arrivals})
      arrays.fit_zeros(*array, slots_);
    arrays.fit_zeros(list_.slots, slots_);
    arrays.fit_zeros(list_.types, slots_);
    arrays.fit_zeros(list_.bin_counts, bins() + 1);
    arrays.fit(list_.bin_starts, bins() + 1);
    arrays.fit(list_.counts, list_.clusters);
    arrays.fit(list_.first_lines, list_.clusters);
    arrays.fit(list_.tallies, list_.clusters);
    reserve(list_.capacity);
    reserve_for_atoms(atom_list_.capacity);
  }

  /// Makes room for this many neighbours of each cluster, and loses those listed.
  void reserve(uint32_t capacity) {
    list_.capacity = whole_lines(capacity);
    space_.arrays.fit(list_.neighbors, entries());
    space_.arrays.fit(list_.masks, entries());
    space_.memory->zero(list_.counts, list_.clusters);
    space_.memory->zero(list_.first_lines, list_.clusters);
  }

  /// After a list was full.
  void grow() {
    const uint64_t own = space_.memory->fetch(atom_list_.shortage, 1).front();
    const auto longest = static_cast<uint32_t>(~space_.ranks.reduced(own, comm::Reduction::least));
    clear_shortage();
    longest > atom_list_.capacity ? reserve_for_atoms(longest + longest / 8)
                                  : reserve(list_.capacity + list_.capacity / 4);
  }

  /// Takes the drifted positions, and raises the flag `rebuild` if the list will not do for them.
  void place(bool keep) {
    if constexpr (on_gpu) {
      if (layers_.ends != nullptr) {
        return executor_.template for_each<place_in_layers<Real>>(state_.atoms, state_, list_,
                                                                  layers_, keep);
      }
    }
    executor_.template for_each<place_atom<Real>>(state_.atoms, state_, list_, keep);
  }

  /// Brings the slots to the atoms' positions.
  void follow() { executor_.template for_each<follow_atom<Real>>(state_.atoms, state_, list_); }

  /// Sets some atoms' anchors by their listed positions, and keeps those before.
  const Slot<float>* anchor(uint32_t first, uint32_t count) {
    space_.arrays.fit(list_.anchors, first + count, first);
    anchored_ = first + count;
    executor_.template for_each<set_anchor>(count, state_, list_.anchors, first);
    return list_.anchors;
  }

  /// Of the present positions if `fresh`, and then `complete` has to follow. Otherwise of the
  /// listed ones, which have their anchors.
  void build(bool fresh) {
    const uint32_t count = list_.atoms + list_.ghosts + list_.fringe;
    executor_.template for_each<count_in_bin<Real>>(count, state_, list_, fresh);
    executor_.prefix_sum(list_.bin_counts, list_.bin_starts, bins() + 1);
    executor_.template for_each<enter_bin<Real>>(count, list_);
    executor_.template for_each<take_slot<Real>>(count, state_, list_);
    executor_.template for_each<take_last_slot<Real>>(others_, list_);
    unsearched_ = fresh;
    if (!fresh) search();
  }

  /// The mesh needs only the slots, so it can run beside this.
  void complete() {
    if (!std::exchange(unsearched_, false)) return;
    const trace::Stage stage("pair list");
    executor_.when(&state_.globals->rebuild, [&] { search(); });
  }

  std::vector<std::array<uint32_t, 2>> pairs() {
    Memory& memory = *space_.memory;
    const auto ids = memory.fetch(list_.ids, slots_);
    const auto counts = memory.fetch(list_.counts, list_.clusters);
    const auto lines = memory.fetch(list_.first_lines, list_.clusters);
    const auto neighbors = memory.fetch(list_.neighbors, entries());
    const auto masks = memory.fetch(list_.masks, neighbors.size());
    std::vector<std::array<uint32_t, 2>> found;
    for (uint32_t slot = 0; slot < slots_ - others_ - list_.fringe; ++slot) {
      const std::size_t first = std::size_t{lines[slot / cluster_size]} * line_size;
      for (std::size_t entry = first; entry < first + counts[slot / cluster_size]; ++entry) {
        const auto [low, high] = std::minmax(ids[slot], ids[neighbors[entry]]);
        if ((masks[entry] >> slot % cluster_size & 1U) != 0) found.push_back({low, high});
      }
    }
    std::ranges::sort(found);
    return found;
  }

 private:
  static constexpr bool on_gpu = std::is_same_v<Executor, GpuExecutor>;

  static uint32_t whole_lines(uint32_t count) {
    return (count + line_size - 1) / line_size * line_size;
  }
  [[nodiscard]] std::size_t entries() const {
    return lists_pairs_ ? std::size_t{list_.lines()} * line_size : 0;
  }
  [[nodiscard]] uint32_t bins() const { return list_.bin_sets() * list_.grid.bins(); }

  void search() {
    if (atom_list_.radius > 0)
      executor_.template for_each<list_atom<Real>>(list_.atoms, state_, list_, atom_list_);
    if (!lists_pairs_) return;
    if constexpr (on_gpu) {
      build_list(executor_, state_, list_, layers_);
    } else {
      build_list(executor_, state_, list_);
    }
    if (!list_.unwraps) return;
    const uint32_t places = list_.clusters * line_size;
    uint32_t*& ends = space_.scratch[0];
    space_.arrays.fit(ends, places);
    executor_.template for_each<mask_crossings<Real>>(places, state_, list_, ends);
    executor_.template for_each<drop_unmet<Real>>(list_.clusters, list_, ends);
  }

  void reserve_for_atoms(uint32_t capacity) {
    if (atom_list_.radius == 0) return;
    atom_list_.capacity = capacity;
    space_.arrays.fit(atom_list_.entries,
                      (std::size_t{list_.atoms} + AtomList::interleaved) * capacity);
    space_.arrays.fit(atom_list_.counts, list_.atoms);
    space_.memory->zero(atom_list_.counts, list_.atoms);
  }

  void clear_shortage() {
    const uint64_t none = ~uint64_t{0};
    space_.memory->copy(atom_list_.shortage, &none, 1);
  }

  Workspace<Executor>& space_;
  Executor& executor_;
  const State& state_;
  bool lists_pairs_;
  bool unsearched_ = false;
  PairList<Real> list_{};
  Layers layers_;
  AtomList atom_list_;
  uint32_t slots_ = 0, others_ = 0, anchored_ = 0;
};

}  // namespace tercet::md
