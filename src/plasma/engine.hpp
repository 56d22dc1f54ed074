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

/// Each device has a loop of its own over a March: `run<Stage, V>(executor, tables, state, tile,
/// planes)`.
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
        state_(allocate_state(*memory_, grid_, angles_)),
        peers_(device, model.split, grid_, [this] { return executor_.new_courier(); }) {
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
    refresh();
    if (has_source_) follow_with_source();
  }

  void refresh() override {
    if (grid_.exchanges) send_edges(0);
    prepare(0);
    find_crossing();
    executor_.template once<limit_step>(state_);
  }

  void set_tile(Tile tile) override {
    tile_ = tile;
    executor_.forget();
  }

  void advance_to(double time, uint64_t most_steps) override {
    {
      const trace::Stage stage("time step");
      executor_.template once<aim_at>(state_, time, most_steps);
    }
    const auto account = [cells = 1. * grid_.inner_sites() * grid_.v.count * grid_.alpha.count] {
      trace::worked("step", 1);
      trace::moved("sweep", words_per_cell_step * sizeof(double) * cells);
    };
    if (peers_.none()) {
      const auto turn = [this] {
        if (has_source_)
          executor_.when(&state_.clock->source_due, [this] { follow_with_source(); });
        step();
      };
      executor_.repeat_while(0, &state_.clock->running, &state_.clock->steps, turn, account);
      return;
    }
    for (Clock clock = read(state_.clock).front(); clock.running != 0;) {
      const trace::Step scope("step", clock.steps + 1);
      if (has_source_ && clock.source_due != 0) follow_with_source();
      step();
      account();
      clock = read(state_.clock).front();
    }
  }

  void measure() override {
    const trace::Stage stage("diagnostics");
    each<integrate_site<V>>(grid_.inner_sites());
    each<integrate_surface>(grid_.r.count);
    each<compare_modes>(grid_.r.count * grid_.modes);
    each<find_midplane>(grid_.r.count * grid_.modes);
    peers_.sum(Over::theta, state_.midplane, grid_.r.count * grid_.modes);
    each<find_radial_power>((grid_.r.count / 2 + 1) * grid_.modes);
  }

  void draw_plane() override {
    const trace::Stage stage("diagnostics");
    const comm::Group& alike = peers_.group(Over::mu);
    const Span radii = part_of(static_cast<uint32_t>(grid_.r.count), alike.size(), alike.rank());
    each<plasma::draw_plane>(grid_.r.count * angles_, angles_, radii);
    peers_.sum(Over::both, state_.plane, grid_.r.count * angles_);
  }

  [[nodiscard]] const State& state() const override { return state_; }
  [[nodiscard]] Memory& memory() override { return *memory_; }
  [[nodiscard]] const Peers& peers() const override { return peers_; }

 private:
  void step() {
    runge_kutta_stage<0>();
    runge_kutta_stage<1>();
    runge_kutta_stage<2>();
    runge_kutta_stage<3>();
    const trace::Stage stage("time step");
    find_crossing();
    executor_.template once<end_step>(state_);
  }

  /// The planes that neighbours need are swept first. They travel while the others are swept, and
  /// while the field is found.
  template <unsigned Stage>
  void runge_kutta_stage() {
    constexpr unsigned next = (Stage + 1) % 4;
    const int planes = grid_.theta.count;
    const int edge = grid_.exchanges ? ghosts : 0;
    const Span interior{edge, greater(planes - 2 * edge, 0)};
    executor_.side_by_side(
        [&] {
          if (grid_.exchanges) {
            sweep<Stage>({0, edge});
            sweep<Stage>({interior.end(), planes - interior.end()});
            send_edges(next);
          }
          const trace::Stage stage("tallies");
          executor_.template sum<gain_rates<V>, add_gains>(static_cast<uint32_t>(inner_columns()),
                                                           tables_, state_, Stage);
        },
        [&] { sweep<Stage>(interior); });
    prepare(next);
  }

  template <unsigned Stage>
  void sweep(Span planes) {
    if (planes.count == 0) return;
    const trace::Stage stage("sweep");
    Sweep<Executor>::template run<Stage, V>(executor_, tables_, state_, tile_, planes);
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
          if (!grid_.exchanges) shift_at_seam(stage);
        });
    if (!grid_.exchanges) return;
    const trace::Stage scope("halo");
    peers_.finish_ghosts();
  }

  void shift_at_seam(unsigned stage) {
    const trace::Stage scope("seam");
    shift<Pack<V>::width == 1 ? 8 : 4>({state_.f[stage], grid_.v.count, state_.f_outbox});
    shift<1>({state_.moments[stage % 2].plain, 1, state_.plain_outbox});
    shift<1>({state_.moments[stage % 2].stream, 1, state_.stream_outbox});
  }

  template <unsigned Height>
  void shift(const Rows& array) {
    Seam<Executor, V>::template fill<Height>(executor_, tables_, array);
  }

  void send_edges(unsigned stage) {
    shift_at_seam(stage);
    const trace::Stage scope("halo");
    const Moments<double*>& moments = state_.moments[stage % 2];
    peers_.start_ghosts({{state_.f[stage], grid_.by_cell(1), state_.f_outbox},
                         {moments.plain, grid_.by_alpha(1), state_.plain_outbox, true},
                         {moments.stream, grid_.by_alpha(1), state_.stream_outbox, true}});
  }

  void solve_field(const double* density) {
    const int amplitudes = grid_.points() * grid_.modes;
    each<transform_density<V>>(grid_.inner_sites() * grid_.modes, density);
    each<deposit>(amplitudes);
    peers_.sum(Over::mu, state_.charge, amplitudes);
    if (grid_.solved.count < grid_.theta.count) each<clear_potential>(amplitudes);
    each<respond>(grid_.solved.count * grid_.r.count * grid_.modes);
    peers_.sum(Over::mu, state_.potential, amplitudes);
    if (grid_.has_zonal_mode()) {
      each<average_over_surface>(grid_.r.count);
      peers_.sum(Over::theta, state_.surface_mean, grid_.r.count);
      each<add_zonal_response>(grid_.points());
    }
    each<average_over_ring>(grid_.sites() * grid_.modes);
    if (grid_.exchanges) {
      peers_.swap_ghosts({&state_.ring_modes->re, 2 * by_mode(grid_, 1, 0)});
      each<twist_ring_ghosts>(grid_.mu * 2 * ghosts * grid_.plane() * grid_.modes);
    }
    each<sum_ring_modes<V>>(grid_.sites() * packs<V>(grid_));
  }

  void find_crossing() {
    each<offer_crossing<V>>(inner_columns());
    peers_.take_least(&state_.clock->least_crossing);
  }

  void follow_with_source() {
    const trace::Stage stage("source");
    each<average_over_alpha<V>>(grid_.inner_sites() * grid_.v.count);
    each<find_leaks<V>>(inner_columns());
    each<damp_average<V>>(grid_.inner_sites());
    each<find_removed_density>(grid_.r.count);
    peers_.sum(Over::both, state_.removed, grid_.r.count);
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
  Peers peers_;
};

}  // namespace tercet::plasma
