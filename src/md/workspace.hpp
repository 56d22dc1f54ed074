#pragma once

#include <span>

#include "core/trace/scope.hpp"
#include "md/backend.hpp"
#include "md/residents.hpp"

namespace tercet::md {

template <auto Count, class... Args>
TERCET_INLINE void store_count(uint32_t* counts, uint32_t items, const Args&... args,
                               uint32_t index) {
  counts[index] = index < items ? Count(args..., index) : 0;
}

TERCET_INLINE void list_chosen(const uint32_t* places, uint32_t* chosen, uint32_t index) {
  if (places[index + 1] > places[index]) chosen[places[index]] = index;
}

/// Ends a sum, unless other ranks' parts have to be added first.
template <auto Finish, class Total>
TERCET_INLINE void finish_or_hold(const State& state, const Rules& rules, const Total& total) {
  if (state.held_sum == nullptr) return Finish(state, rules, total);
  *reinterpret_cast<Total*>(state.held_sum) = total;
}

template <auto Finish, class Total>
TERCET_INLINE void finish_held(const State& state, const Rules& rules) {
  Finish(state, rules, *reinterpret_cast<const Total*>(state.held_sum));
}

/// A structure of nothing but doubles, which may be on the device.
template <class T>
std::span<double> doubles_of(T* object) {
  return {reinterpret_cast<double*>(object), sizeof(T) / sizeof(double)};
}

/// What the parts of an engine share.
template <class Executor>
struct Workspace {
  explicit Workspace(const Blueprint& blueprint)
      : model(blueprint.model),
        ranks(blueprint.device.ranks),
        rules(rules_of(model, blueprint.layout.skin)),
        executor(blueprint.device, model.settings.tuning.loops),
        memory(executor.new_memory()),
        arrays([this] { return executor.new_memory(); }) {
    const Topology& t = model.topology;
    const auto share = [&](const auto&... all) { return Kinds<Viewed>{memory->share(all)...}; };
    static_cast<Kinds<Viewed>&>(state.topology) = share(
        t.molecules, t.sites, t.exclusions, t.bond_kinds, t.angle_kinds, t.dihedral_kinds,
        t.inversion_kinds, t.special_pair_kinds, t.triangle_kinds, t.shell_kinds, t.bonded_tables);
    state.all_atoms = model.atoms;
    state.cutoff = model.settings.interactions.cutoff;
    state.given_cutoff = model.given_cutoff;
    state.globals = memory->allocate<Globals>(1);
    if (!ranks.alone()) state.held_sum = memory->allocate<double>(longest_sum);
    load(arrays, *memory, model, blueprint.cargo, state);
  }

  [[nodiscard]] Globals globals() const { return memory->fetch(state.globals, 1).front(); }
  void set_globals(const Globals& values) { memory->copy(state.globals, &values, 1); }

  /// Replaces runs of numbers on the device by their sums over the ranks, or their least.
  template <class T = double>
  void reduce(const std::vector<std::span<T>>& runs,
              comm::Reduction reduction = comm::Reduction::sum) {
    if (ranks.alone() || runs.empty()) return;
    const trace::Scope scope("sum over ranks");
    std::vector<T> all;
    for (const std::span<T> run : runs) {
      all.resize(all.size() + run.size());
      memory->copy(std::span(all).last(run.size()).data(), run.data(), run.size());
    }
    ranks.reduce(std::span(all), reduction);
    for (const T* from = all.data(); const std::span<T> run : runs)
      memory->copy(run.data(), std::exchange(from, from + run.size()), run.size());
  }

  /// The executor's `sum` of `Stage(state, rules, index)`, over all ranks.
  template <auto Stage, auto Finish>
  void sum(uint32_t count) {
    using Total = decltype(Stage(state, rules, count));
    static_assert(sizeof(Total) <= longest_sum * sizeof(double));
    executor.template sum<Stage, finish_or_hold<Finish, Total>>(count, state, rules);
    if (ranks.alone()) return;
    reduce({doubles_of(reinterpret_cast<Total*>(state.held_sum))});
    executor.template once<finish_held<Finish, Total>>(state, rules);
  }

  /// `places[k]` becomes the sum of `Count(args..., index)` below k, up to k = `items`. Returns
  /// that last one, and so waits for the device.
  template <auto Count, class... Args>
  uint32_t count_off(uint32_t*& places, uint32_t items, const Args&... args) {
    arrays.fit(counts_, items + 1);
    arrays.fit(places, items + 1);
    executor.template for_each<store_count<Count, Args...>>(items + 1, counts_, items, args...);
    executor.prefix_sum(counts_, places, items + 1);
    return memory->fetch(places + items, 1).front();
  }

  /// Appends to the first `earlier` of `chosen` the atoms for which `Choose(args..., atom)` is 1.
  /// Returns how many they are.
  template <auto Choose, class... Args>
  uint32_t choose_atoms(uint32_t*& chosen, uint32_t earlier, const Args&... args) {
    const uint32_t count = count_off<Choose>(scratch[0], state.atoms, args...);
    arrays.fit(chosen, earlier + count, earlier);
    if (count > 0)
      executor.template for_each<list_chosen>(state.atoms, scratch[0], chosen + earlier);
    return count;
  }

  const Model& model;
  comm::Group ranks;
  Rules rules;
  Executor executor;
  std::unique_ptr<Memory> memory;  ///< for what never changes its size
  Arrays arrays;
  State state;
  std::array<uint32_t*, 2> scratch{};  ///< places, for any brief use of `count_off`

 private:
  static constexpr std::size_t longest_sum = 16;
  uint32_t* counts_ = nullptr;
};

}  // namespace tercet::md
