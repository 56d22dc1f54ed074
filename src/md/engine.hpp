#pragma once

#include "md/analysis/observer.hpp"
#include "md/domain/domain.hpp"
#include "md/forces/forces.hpp"
#include "md/integrate/integrator.hpp"
#include "md/relax/minimiser.hpp"

namespace tercet::md {

/// The backend of both devices. On a lone rank a step needs no word from the host. With a domain
/// the host passes the messages, and decides when the list is built. It also steers the relaxing of
/// shells and minimisation.
template <class Executor, class Real>
class Engine final : public Backend {
 public:
  explicit Engine(const Blueprint& blueprint)
      : layout_(blueprint.layout),
        space_(blueprint),
        terms_(space_),
        neighbors_(space_, blueprint),
        forces_(space_, blueprint.device, neighbors_),
        integrator_(space_),
        shells_(space_, log_),
        minimiser_(space_, integrator_.constraints, shells_, log_),
        observer_(space_),
        kept_globals_(space_.memory->template allocate<Globals>(1)) {
    space_.set_globals(blueprint.globals);
    repeat_units();
    if (space_.ranks.alone() && !blueprint.device.self_halo) {
      terms_.repeat_bonded({});
      kept_ = make_spare(*space_.memory, state_);
    } else {
      domain_.emplace(space_, blueprint);
    }
  }

  void step(StepPlan plan) override {
    if (space_.model.relaxes_shells) {
      step_with_relaxed_shells(plan, tallies(plan));
    } else {
      repeat(Part::whole, plan, [&] { whole_step(plan); });
    }
    if (plan.minimise && minimise(plan.cap)) integrator_.fit_velocities();
    // Positions and velocities both ways, forces, and the number of the site.
    constexpr double bytes_per_atom = 5 * sizeof(Vec3d) + sizeof(uint32_t);
    if (space_.model.bodies == 0 && !space_.model.has_constraints())
      trace::moved("drift", bytes_per_atom * state_.atoms);
  }

  void step(const StepBatch& batch) override {
    uint32_t key = 0;
    for (const StepPlan plan : batch) key = 2 * key + (plan.keep_list ? 1 : 0);
    executor_.repeat(static_cast<uint32_t>(Part::batch) << 8U | key, [&] {
      for (const StepPlan plan : batch) whole_step(plan);
    });
  }

  void measure(bool cap) override {
    if (!find_forces({.measure = true, .cap = cap})) return;
    integrator_.finish_forces(true, cap);
    integrator_.record_motion();
  }

  void place(const std::vector<Vec3d>& positions, const Cell& cell) override {
    Globals globals = space_.globals();
    globals.now.cell = cell;
    // A jump by a whole open edge would look like no move.
    if (space_.model.hides_images()) globals.list_cell = {};
    space_.set_globals(globals);
    space_.memory->copy(state_.positions, positions.data(), state_.atoms);
    if (state_.drifted_positions != state_.positions)
      space_.memory->copy(state_.drifted_positions, positions.data(), state_.atoms);
  }

  void start(StepPlan plan) override {
    shells_.start();
    plan.minimise ? static_cast<void>(minimise(plan.cap)) : measure(plan.cap);
    integrator_.set_velocities(space_.model.settings.start.velocities);
    reset_displacements();
  }

  void resume() override {
    const Globals saved = space_.globals();
    Globals then = saved;
    then.now.cell = saved.list_cell;
    then.fault = no_fault;
    space_.set_globals(then);
    if (domain_) {
      redraw_domain(then.now.cell);
    } else {
      neighbors_.anchor(0, state_.atoms);
    }
    neighbors_.build(false);
    executor_.template once<take_cell>(state_, saved.now.cell);
    neighbors_.follow();
  }

  Globals globals() override {
    Globals all = space_.globals();
    all.fault = space_.ranks.reduced(all.fault, comm::Reduction::least);
    return all;
  }

  bool has_faulted() override {
    return domain_ ? faulted_ : executor_.peek(&state_.globals->fault, no_fault) != no_fault;
  }

  void keep() override { copy(kept_, state_, kept_globals_, state_.globals); }

  void go_back() override {
    copy(space_.state, kept_, state_.globals, kept_globals_);
    faulted_ = has_domain_list_ = false;
    if (domain_) repeat_units();
  }

  void grow_list() override {
    executor_.forget();
    neighbors_.grow();
  }

  [[nodiscard]] uint32_t list_capacity() const override { return neighbors_.list().capacity; }
  void reset_displacements() override { observer_.reset_displacements(); }
  std::vector<double> squared_displacements() override { return observer_.squared_displacements(); }
  double shell_motion() override { return integrator_.shells.motion(); }
  RelaxationLog& log() override { return log_; }
  ExportReader export_frame() override { return observer_.export_frame(); }
  void count_pairs() override { observer_.count_pairs(neighbors_.list()); }
  std::vector<uint64_t> pair_counts() override { return observer_.pair_counts(); }
  std::vector<std::array<uint32_t, 2>> listed_pairs() override { return neighbors_.pairs(); }
  std::vector<uint32_t> ids() override { return space_.memory->fetch(state_.ids, state_.atoms); }

  Cargo cargo(const comm::Share& block) override {
    return unload(*space_.memory, state_, block, space_.ranks);
  }

  [[nodiscard]] std::size_t bytes() const override {
    return space_.memory->bytes_held() + space_.arrays.bytes();
  }

 private:
  enum class Part : uint8_t { whole, drift, forces, kick, batch };

  /// A lone GPU replays the stages as a graph.
  void repeat(Part part, StepPlan plan, const std::function<void()>& stages) {
    domain_ ? stages() : executor_.repeat(static_cast<uint32_t>(part) << 8U | plan.key(), stages);
  }

  [[nodiscard]] bool tallies(StepPlan plan) const {
    return plan.measure || space_.model.settings.ensemble.has_barostat();
  }

  void whole_step(StepPlan plan) {
    const bool tally = tallies(plan);
    integrator_.drift(plan, tally);
    if (!evaluate(plan, tally ? Tallying::stress : Tallying::none)) return;
    integrator_.kick(forces_.sum(), tally, plan.cap);
    integrator_.close(plan);
  }

  void step_with_relaxed_shells(StepPlan plan, bool tally) {
    repeat(Part::drift, plan,
           [&] { shells_.carry(true, [&] { integrator_.drift(plan, tally); }); });
    if (!find_forces({.measure = tally, .cap = plan.cap, .keep_list = plan.keep_list},
                     {.in_step = true}))
      return;
    repeat(Part::kick, plan, [&] {
      integrator_.kick(tally, plan.cap);
      integrator_.close(plan);
    });
  }

  /// False after a fault.
  bool minimise(bool cap) {
    const bool sound = minimiser_.run([&](ShellGoal goal) {
      if (!find_forces({.measure = true, .cap = cap}, goal)) return false;
      integrator_.finish_forces(true, false);
      return true;
    });
    if (sound && cap) integrator_.finish_forces(true, true);
    return sound;
  }

  /// Gives the atoms their forces, with massless shells relaxed. False if a fault is known.
  bool find_forces(StepPlan plan, ShellGoal goal = {}) {
    return shells_.relax(goal, [&] {
      repeat(Part::forces, plan, [&] {
        integrator_.stand_still();
        if (evaluate(plan, Tallying::none)) integrator_.collect(forces_.sum());
      });
      return !faulted_;
    });
  }

  /// The forces at the drifted positions. False if a rank is known to have met a fault.
  bool evaluate(StepPlan plan, Tallying unless_measured) {
    const Tallying tallying = plan.measure ? Tallying::all : unless_measured;
    const bool keep_list = plan.keep_list;
    if (domain_) {
      if (!update_domain(keep_list)) return false;
      forces_.evaluate(domain_->ghosts, tallying, plan.cap);
      return true;
    }
    {
      const trace::Stage stage("pair list");
      neighbors_.place(keep_list);
      if (!keep_list) executor_.when(&state_.globals->rebuild, [&] { neighbors_.build(true); });
    }
    forces_.evaluate(tallying, plan.cap);
    return true;
  }

  bool update_domain(bool keep_list) {
    std::optional<trace::Stage> stage("pair list");
    if (has_domain_list_) {
      neighbors_.place(keep_list);
      if (keep_list) return true;
    } else {
      executor_.template for_each<end_drift>(state_.atoms, state_);
    }
    const Globals own = space_.globals();
    std::array<uint64_t, 2> votes{own.fault != no_fault ? 1U : 0U,
                                  has_domain_list_ ? own.rebuild : 1U};
    space_.ranks.reduce(std::span<uint64_t>(votes));
    faulted_ = votes[0] > 0;
    if (faulted_ || votes[1] == 0) return !faulted_;
    executor_.template for_each<note_listed>(state_.atoms, state_);
    executor_.template once<note_list>(state_);
    stage.reset();
    redraw_domain(own.now.cell);
    stage.emplace("pair list");
    neighbors_.build(false);
    return true;
  }

  /// All that comes before a new list, by the listed positions.
  void redraw_domain(const Cell& cell) {
    const trace::Stage stage("domains");
    auto& ghosts = domain_->ghosts;
    domain_->migrate();
    domain_->choose_ghosts(cell, neighbors_.anchor(0, state_.atoms), terms_.links());
    terms_.find_sites(state_.atoms, ghosts.count());
    neighbors_.anchor(state_.atoms, ghosts.counts().binned());
    repeat_units();
    terms_.repeat_bonded(ghosts.guests());
    const Box reach = domain_->box().widened(space_.rules.list_radius, cell);
    neighbors_.fit(bins_over(reach, layout_.grid.divisions), ghosts.counts());
    forces_.fit(domain_->boxes(), cell);
    has_domain_list_ = true;
  }

  void repeat_units() {
    terms_.repeat_units();
    integrator_.constraints.fit();
  }

  void copy(Residents& to, const Residents& from, Globals* to_globals, Globals* from_globals) {
    const trace::Stage stage("keep state");
    if (domain_) fit_residents(space_.arrays, space_.model, to, from.atoms, from.body_count);
    executor_.template for_each<copy_mover>(from.atoms + from.body_count, to, from);
    executor_.template once<copy_globals>(to_globals, from_globals, to_globals == state_.globals);
  }

  const ListLayout& layout_;
  Workspace<Executor> space_;
  Executor& executor_ = space_.executor;
  const State& state_ = space_.state;
  LocalTerms<Executor> terms_;
  Neighbors<Executor, Real> neighbors_;
  Forces<Executor, Real> forces_;
  Integrator<Executor> integrator_;
  RelaxationLog log_;
  RelaxedShells<Executor> shells_;
  Minimiser<Executor> minimiser_;
  Observer<Executor> observer_;
  std::optional<Domain<Executor, Real>> domain_;
  bool has_domain_list_ = false;
  bool faulted_ = false;  ///< on any rank, as far as all have agreed
  Residents kept_;
  Globals* kept_globals_;
};

}  // namespace tercet::md
