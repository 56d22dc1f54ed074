#pragma once

#include "core/trace/scope.hpp"
#include "plasma/backend.hpp"
#include "plasma/field/solve.hpp"
#include "plasma/vlasov/source.hpp"

namespace tercet::plasma {

/// All that a list of stages works with. `Number` holds the doubles of neighbouring points in
/// alpha, and delta f is kept in `Stored`.
template <class Executor, class Number, class Stored>
struct Workshop {
  using V = Number;
  using Real = Stored;

  Workshop(const Model& model, const Device& device)
      : executor(device),
        memory(executor.new_memory()),
        tables(model.view(*memory)),
        state(allocate_state(*memory, tables.grid, model.geometry.angles, model.geometry.features)),
        peers(device, model.split, tables.grid, [this] { return executor.new_courier(); }) {}

  template <auto Stage, class... Args>
  void each(int count, const Args&... args) {
    executor.template for_each<Stage>(static_cast<uint32_t>(count), tables, state, args...);
  }

  template <auto Stage, auto Finish, class... Args>
  void sum(int count, const Args&... args) {
    executor.template sum<Stage, Finish>(static_cast<uint32_t>(count), tables, state, args...);
  }

  [[nodiscard]] const Cells<Real>& cells() const { return state.cells<Real>(); }
  [[nodiscard]] int columns() const { return tables.grid.sites() * packs<V>(tables.grid); }
  [[nodiscard]] int inner_columns() const {
    return tables.grid.inner_sites() * packs<V>(tables.grid);
  }

  Executor executor;
  std::unique_ptr<Memory> memory;
  Tables tables;
  State state;
  Peers peers;
};

/// The loops that a device may have a faster way for, as plain stages. A device's own derive from
/// these, and add `sweep<Stage>(shop, tile, planes, to)`, its loop over a March, and `shift(shop,
/// arrays)`.
struct PlainLoops {
  /// `Stage(tables, state, crew, index)`
  template <auto Stage, class Shop>
  static void each_by_crew(Shop& shop, int count) {
    shop.template each<Stage>(count, Crew{});
  }

  /// As the workshop's `sum`, for a stage with many terms.
  template <auto Stage, auto Finish, class Shop, class... Args>
  static void long_sum(Shop& shop, int count, const Args&... args) {
    shop.template sum<Stage, Finish>(count, args...);
  }

  /// Fills the ghost planes in theta. A V is loaded from any place in the weights.
  template <class V, class Shop, class Real>
  static void shift_in(Shop& shop, const SeamArrays<Real>& arrays) {
    shift_by_blocks<V, Pack<V>::width == 1 ? 8 : 4>(shop, arrays.cells);
    shift_moments<V>(shop, arrays);
  }

  template <class V, class Shop, class Real>
  static void shift_moments(Shop& shop, const SeamArrays<Real>& arrays) {
    for (int n = 0; n < arrays.moment_count; ++n)
      shift_by_blocks<V, 1>(shop, at(arrays.moments, n));
  }

  template <class Shop>
  static void transform(Shop& shop, const Transform& transform) {
    const Grid& grid = shop.tables.grid;
    shop.template each<transform_density<typename Shop::V>>(
        transform.planes * grid.points() * grid.modes, transform);
  }

  template <class Shop>
  static void solve_bands(Shop& shop) {
    shop.template each<respond_by_band>(shop.tables.grid.solved.count * shop.tables.grid.modes);
  }

  /// For a rank that has every mu.
  template <class Shop>
  static void sum_and_solve_bands(Shop& shop) {
    shop.template each<sum_deposits>(shop.tables.grid.points() * shop.tables.grid.modes);
    solve_bands(shop);
  }

  template <class Shop>
  static void sum_modes(Shop& shop) {
    shop.template each<sum_ring_modes<typename Shop::V>>(shop.columns());
  }

  template <class Shop>
  static void average_rows(Shop& shop) {
    const Grid& grid = shop.tables.grid;
    shop.template each<average_over_alpha<typename Shop::V, typename Shop::Real>>(
        grid.inner_sites() * grid.v.count);
  }

 private:
  template <class V, unsigned Height, class Shop, class Real>
  static void shift_by_blocks(Shop& shop, const Rows<Real>& array) {
    shop.template each<fill_seam<V, Height, Real>>(
        SeamBlock<V, Height>::count(shop.tables.grid, array.rows), array);
  }
};

}  // namespace tercet::plasma
