// The lists of stages, written once for every device.
#pragma once

#include "core/trace/scope.hpp"
#include "plasma/backend.hpp"
#include "plasma/diagnostics/measure.hpp"
#include "plasma/diagnostics/tallies.hpp"
#include "plasma/vlasov/clock.hpp"
#include "plasma/vlasov/seam.hpp"
#include "plasma/vlasov/source.hpp"
#include "plasma/vlasov/start.hpp"

namespace tercet::plasma {

/// Each device has a loop of its own over a March: `run<Stage, V>(executor, tables, state, tile)`.
template <class Executor>
struct Sweep;

/// Fills an array's ghost planes in theta, `Height` rows at a time. A device may have a faster way.
template <class Executor, class V>
struct Seam {
  template <unsigned Height>
  static void fill(Executor& executor, const Tables& tables, const Rows& array) {
    fill_seam_by_blocks<V, Height>(executor, tables, array);
  }
};

template <class Executor, class V>
class Engine final : public Backend {
 public:
  Engine(const Model& model, const Clock& clock, const Device& device)
      : executor_(device),
        memory_(executor_.new_memory()),
        tables_(model.view(*memory_)),
        grid_(tables_.grid),
        angles_(model.geometry.angles),
        has_source_(model.has_source),
        tile_(Tile::usual(device.gpu.has_value(), grid_.alpha.count, grid_.theta.count)),
        state_(allocate_state(*memory_, grid_, angles_)) {
    memory_->copy(state_.clock, &clock, 1);
    memory_->copy(state_.source, model.drive.data(), model.drive.size());
  }

  void perturb(double kept, const std::vector<double>& shape) override {
    // The first inner state is free between steps, but for its zeros beyond the walls.
    double* const scratch = state_.f[1];
    memory_->copy(scratch, shape.data(), shape.size());
    const double* const added = shape.empty() ? nullptr : scratch;
    each<plasma::perturb<V>>(inner_columns(), kept, added);
    memory_->zero(scratch, shape.size());
    memory_->zero(state_.tallies, 1);
    prepare(0);
    if (has_source_) follow_with_source();
    each<offer_crossing<V>>(inner_columns());
    executor_.template once<limit_step>(state_);
  }

  void set_tile(Tile tile) override {
    tile_ = tile;
    executor_.forget();
  }

  void advance_to(double time) override {
    {
      const trace::Stage stage("time step");
      executor_.template once<aim_at>(state_, time);
    }
    const auto account = [cells = 1. * grid_.inner_sites() * grid_.v.count * grid_.alpha.count] {
      trace::worked("step", 1);
      trace::moved("sweep", words_per_cell_step * sizeof(double) * cells);
    };
    executor_.repeat_while(
        0, &state_.clock->running, &state_.clock->steps, [this] { step(); }, account);
  }

  void measure() override {
    const trace::Stage stage("diagnostics");
    each<integrate_site<V>>(grid_.inner_sites());
    each<integrate_surface>(grid_.r.count);
    each<compare_modes>(grid_.r.count * grid_.modes);
    each<find_radial_power>((grid_.r.count / 2 + 1) * grid_.modes);
  }

  void draw_plane() override {
    const trace::Stage stage("diagnostics");
    each<plasma::draw_plane>(grid_.r.count * angles_, angles_);
  }

  [[nodiscard]] const State& state() const override { return state_; }
  [[nodiscard]] Memory& memory() override { return *memory_; }

 private:
  void step() {
    if (has_source_) executor_.when(&state_.clock->source_due, [this] { follow_with_source(); });
    runge_kutta_stage<0>();
    runge_kutta_stage<1>();
    runge_kutta_stage<2>();
    runge_kutta_stage<3>();
    const trace::Stage stage("time step");
    each<offer_crossing<V>>(inner_columns());
    executor_.template once<end_step>(state_);
  }

  template <unsigned Stage>
  void runge_kutta_stage() {
    executor_.side_by_side(
        [this] {
          const trace::Stage stage("tallies");
          executor_.template sum<gain_rates<V>, add_gains>(static_cast<uint32_t>(inner_columns()),
                                                           tables_, state_, Stage);
        },
        [this] {
          const trace::Stage stage("sweep");
          Sweep<Executor>::template run<Stage, V>(executor_, tables_, state_, tile_);
        });
    prepare((Stage + 1) % 4);
  }

  /// What a stage needs besides the state that it reads: that state's ghosts, and its flow.
  void prepare(unsigned stage) {
    executor_.side_by_side(
        [&] {
          const trace::Stage scope("field");
          if (grid_.modes > 0) solve_field(state_.moments[stage % 2].density);
          each<find_flow<V>>(grid_.sites() * packs<V>(grid_));
        },
        [&] {
          const trace::Stage scope("seam");
          shift<Pack<V>::width == 1 ? 8 : 4>({state_.f[stage], grid_.v.count});
          shift<1>({state_.moments[stage % 2].plain, 1});
          shift<1>({state_.moments[stage % 2].stream, 1});
        });
  }

  template <unsigned Height>
  void shift(const Rows& array) {
    Seam<Executor, V>::template fill<Height>(executor_, tables_, array);
  }

  void solve_field(const double* density) {
    each<transform_density<V>>(grid_.inner_sites() * grid_.modes, density);
    each<deposit>(grid_.points() * grid_.modes);
    each<respond>(grid_.points() * grid_.modes);
    if (grid_.has_zonal_mode()) {
      each<average_over_surface>(grid_.r.count);
      each<add_zonal_response>(grid_.points());
    }
    each<average_over_ring>(grid_.sites() * grid_.modes);
    each<sum_ring_modes<V>>(grid_.sites() * packs<V>(grid_));
  }

  void follow_with_source() {
    const trace::Stage stage("source");
    each<average_over_alpha<V>>(grid_.inner_sites() * grid_.v.count);
    each<find_leaks<V>>(inner_columns());
    each<damp_average<V>>(grid_.inner_sites());
    each<find_removed_density>(grid_.r.count);
    each<restore_density>(grid_.inner_sites());
  }

  template <auto Stage, class... Args>
  void each(int count, const Args&... args) {
    executor_.template for_each<Stage>(static_cast<uint32_t>(count), tables_, state_, args...);
  }

  [[nodiscard]] int inner_columns() const { return grid_.inner_sites() * packs<V>(grid_); }

  Executor executor_;
  std::unique_ptr<Memory> memory_;
  Tables tables_;
  const Grid& grid_;
  int angles_;
  bool has_source_;
  Tile tile_;
  State state_;
};

}  // namespace tercet::plasma
