// The time step's lists of stages, written once for every device.
#pragma once

#include <optional>

#include "plasma/collisions/collider.hpp"
#include "plasma/diagnostics/tallies.hpp"
#include "plasma/field/solver.hpp"
#include "plasma/vlasov/start.hpp"

namespace tercet::plasma {

template <class Executor, class Loops, class V, class Real>
class Engine final : public Backend {
  using Shop = Workshop<Executor, V, Real>;

 public:
  Engine(const Model& model, const Clock& clock, const Device& device)
      : shop_(model, device),
        grid_(shop_.tables.grid),
        state_(shop_.state),
        angles_(model.geometry.angles),
        has_source_(model.has_source),
        tile_(Tile::usual(device.gpu.has_value(), grid_.alpha.count, grid_.theta.count)) {
    shop_.memory->copy(state_.clock, &clock, 1);
    shop_.memory->copy(state_.source, model.drive.data(), model.drive.size());
    if (!model.geometry.features.collisions) return;
    const double longest =
        clock.fixed_step > 0 ? clock.fixed_step : clock.cfl * model.geometry.crossing_time;
    collider_.emplace(shop_, longest * clock.unit);
  }

  void perturb(double kept, const std::vector<double>& shape) override {
    double* const scratch = state_.moments[1].density;  // free between steps
    shop_.memory->copy(scratch, shape.data(), shape.size());
    const double* const added = shape.empty() ? nullptr : scratch;
    shop_.template each<plasma::perturb<V, Real>>(shop_.inner_columns(), kept, added);
    shop_.memory->zero(state_.tallies, 1);
    refresh();
    if (has_source_) follow_with_source();
  }

  void refresh() override {
    if (grid_.exchanges) send_edges(0);
    prepare(0, [] {});
    if (refits()) collider_->build();
    if (grid_.has_electrons()) shop_.template each<passing_work>(grid_.points() * grid_.modes);
    shop_.peers.take_least(&state_.clock->least_crossing);
    shop_.executor.template once<limit_step>(state_);
  }

  void set_tile(Tile tile) override {
    tile_ = tile;
    shop_.executor.forget();
  }

  void advance_to(double time, uint64_t most_steps) override {
    Executor& executor = shop_.executor;
    {
      const trace::Stage stage("time step");
      executor.template once<aim_at>(state_, time, most_steps);
    }
    const auto account = [cells = 1. * grid_.inner_sites() * grid_.v.count * grid_.alpha.count] {
      trace::worked("step", 1);
      trace::moved("sweep", words_per_cell_step * sizeof(Real) * cells);
    };
    if (shop_.peers.none()) {
      const auto turn = [&] {
        if (has_source_) executor.when(&state_.clock->source_due, [this] { follow_with_source(); });
        if (refits()) executor.when(&state_.clock->fit_due, [this] { collider_->fit(); });
        step();
      };
      executor.repeat_while(0, &state_.clock->running, &state_.clock->steps, turn, account);
      return;
    }
    for (Clock clock = read(state_.clock).front(); clock.running != 0;) {
      const trace::Step scope("step", clock.steps + 1);
      if (has_source_ && clock.source_due != 0) follow_with_source();
      if (refits() && clock.fit_due != 0) collider_->fit();
      step();
      account();
      clock = read(state_.clock).front();
    }
  }

  void measure() override {
    const trace::Stage stage("diagnostics");
    const int spectra = grid_.r.count * grid_.modes;
    shop_.template each<integrate_site<V, Real>>(grid_.inner_sites());
    shop_.template each<integrate_surface>(grid_.species() * grid_.r.count);
    shop_.template each<compare_modes>(spectra);
    shop_.template each<find_midplane>(spectra);
    shop_.peers.sum(Over::theta, state_.midplane, spectra);
    shop_.template each<find_radial_power>((grid_.r.count / 2 + 1) * grid_.modes);
  }

  void draw_plane() override {
    const trace::Stage stage("diagnostics");
    const comm::Group& alike = shop_.peers.group(Over::mu);
    const Span radii = part_of(static_cast<uint32_t>(grid_.r.count), alike.size(), alike.rank());
    shop_.template each<plasma::draw_plane>(grid_.r.count * angles_, angles_, radii);
    shop_.peers.sum(Over::both, state_.plane, grid_.r.count * angles_);
  }

  void write_distribution(std::ptrdiff_t first, std::span<const double> values) override {
    std::vector<Real> kept(values.size());
    std::ranges::transform(values, kept.begin(), [](double x) { return static_cast<Real>(x); });
    shop_.memory->copy(shop_.cells().f[0] + first, kept.data(), kept.size());
  }

  [[nodiscard]] std::vector<double> read_distribution(std::ptrdiff_t first,
                                                      std::size_t count) override {
    const std::vector<Real> kept = read<Real>(shop_.cells().f[0] + first, count);
    return {kept.begin(), kept.end()};
  }

  [[nodiscard]] const State& state() const override { return state_; }
  [[nodiscard]] Memory& memory() override { return *shop_.memory; }
  [[nodiscard]] const Peers& peers() const override { return shop_.peers; }

 private:
  void step() {
    const auto& f = shop_.cells().f;
    runge_kutta_stage<0>(f[1]);
    runge_kutta_stage<1>(f[2]);
    runge_kutta_stage<2>(f[3]);
    if (collider_) {
      sweep<3>({0, grid_.theta.count}, shop_.cells().blend);
      collider_->step();
      if (grid_.exchanges) send_edges(0);
      prepare(0, [this] { tally(3); });
    } else {
      runge_kutta_stage<3>(f[0]);
    }
    end_of_step();
  }

  /// The planes that neighbours need are swept first. They travel while the others are swept, and
  /// while the field is found.
  template <unsigned Stage>
  void runge_kutta_stage(Real* to) {
    constexpr unsigned next = (Stage + 1) % 4;
    const int planes = grid_.theta.count;
    if (shop_.peers.none()) {
      sweep<Stage>({0, planes}, to);
      prepare(next, [this] { tally(Stage); });
      return;
    }
    const int edge = grid_.exchanges ? ghosts : 0;
    const Span interior{edge, greater(planes - 2 * edge, 0)};
    shop_.executor.side_by_side(
        [&] {
          sweep<Stage>({0, edge}, to);
          sweep<Stage>({interior.end(), planes - interior.end()}, to);
          if (grid_.exchanges) send_edges(next);
          tally(Stage);
        },
        [&] { sweep<Stage>(interior, to); });
    prepare(next, [] {});
  }

  template <unsigned Stage>
  void sweep(Span planes, Real* to) {
    if (planes.count == 0) return;
    const trace::Stage stage("sweep");
    Loops::template sweep<Stage>(shop_, tile_, planes, to);
  }

  void tally(unsigned stage) {
    const trace::Stage scope("tallies");
    const int columns = shop_.inner_columns();
    if (energy_weight<Real>(stage) > 0) {
      Loops::template long_sum<gain_rates<V, Real>, add_gains<Real>>(shop_, columns, stage);
    } else {
      Loops::template long_sum<particle_rates<V, Real>, add_particles>(shop_, columns, stage);
    }
  }

  /// What a stage needs besides the state that it reads: that state's ghosts, and its flow. The
  /// field's short stages leave a GPU room for work `meanwhile`, which still sees the last flow.
  template <class Work>
  void prepare(unsigned stage, Work meanwhile) {
    // The tally of energy reads the last potential.
    const bool can_sum_early = energy_weight<Real>((stage + 3) % 4) == 0;
    shop_.executor.side_by_side(
        [&] {
          if (grid_.modes == 0) return;
          const trace::Stage scope("field");
          solve_field<Loops>(shop_, stage);
          if (can_sum_early) Loops::sum_modes(shop_);
        },
        [&] {
          meanwhile();
          if (!grid_.exchanges) shift_at_seam(stage);
        });
    find_flow_for(stage, can_sum_early);
    if (!grid_.exchanges) return;
    const trace::Stage scope("halo");
    shop_.peers.finish_ghosts();
  }

  void find_flow_for(unsigned stage, bool has_potential) {
    const trace::Stage scope("field");
    if (grid_.modes > 0 && !has_potential) Loops::sum_modes(shop_);
    if (stage == 0) {
      shop_.template each<find_flow_and_crossing<V, Real>>(shop_.columns());
    } else {
      shop_.template each<find_flow<V, Real>>(shop_.columns());
    }
  }

  void end_of_step() {
    if (collider_ || grid_.has_electrons()) {
      const trace::Stage stage("tallies");
      if (collider_) collider_->tally();
      if (grid_.has_electrons())
        shop_.template sum<passing_work, add_passing_work>(grid_.points() * grid_.modes);
    }
    const trace::Stage stage("time step");
    shop_.peers.take_least(&state_.clock->least_crossing);
    shop_.executor.template once<end_step>(state_);
  }

  void shift_at_seam(unsigned stage) {
    const trace::Stage scope("seam");
    const Moments<double*>& moments = state_.moments[stage % 2];
    Loops::shift(shop_,
                 SeamArrays<Real>{{shop_.cells().f[stage], grid_.v.count, shop_.cells().f_outbox},
                                  {{{moments.plain, 1, state_.plain_outbox},
                                    {moments.stream, 1, state_.stream_outbox}}},
                                  energy_weight<Real>(stage) > 0 ? 2 : 1});
  }

  void send_edges(unsigned stage) {
    shift_at_seam(stage);
    const trace::Stage scope("halo");
    const Moments<double*>& moments = state_.moments[stage % 2];
    shop_.peers.start_ghosts(
        {{shop_.cells().f[stage], grid_.by_cell(1), shop_.cells().f_outbox},
         {moments.plain, grid_.by_alpha(1), state_.plain_outbox, true},
         {moments.stream, energy_weight<Real>(stage) > 0 ? grid_.by_alpha(1) : 0,
          state_.stream_outbox, true}});
  }

  void follow_with_source() {
    const trace::Stage stage("source");
    Loops::average_rows(shop_);
    shop_.template each<find_leaks<V, Real>>(shop_.inner_columns());
    Loops::template each_by_crew<damp_average>(shop_, grid_.inner_sites());
    Loops::template each_by_crew<find_removed_density>(shop_, grid_.species() * grid_.r.count);
    shop_.peers.sum(Over::both, state_.removed, grid_.species() * grid_.r.count);
    Loops::template each_by_crew<restore_density>(shop_, grid_.inner_sites());
  }

  [[nodiscard]] bool refits() const { return collider_ && collider_->follows_temperature(); }

  Shop shop_;
  const Grid& grid_;
  const State& state_;
  int angles_;
  bool has_source_;
  Tile tile_;
  std::optional<Collider<Shop>> collider_;
};

}  // namespace tercet::plasma
