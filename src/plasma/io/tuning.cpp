#include "plasma/io/tuning.hpp"

#include <memory>

#include "core/stopwatch.hpp"
#include "plasma/simulation.hpp"

namespace tercet::plasma::io {
namespace {

/// A step costs the same in any state, so one simulation serves trial after trial.
class Trials {
 public:
  explicit Trials(const Plan& plan) : task_(&plan.tasks.front()), device_(&plan.device) {}

  double operator()(const tune::Choice& choice, double seconds) {
    if (!simulation_ || last_.time > task_->given.time.end) {
      simulation_.reset();
      simulation_ = std::make_shared<Simulation>(task_->given, *device_);
      last_ = simulation_->sample();
    }
    simulation_->set_tile(tile_of(choice));
    // The first step also records the graph, and tells roughly how many will fill the time.
    const double pace = steps_per_second(1);
    return steps_per_second(greater(pace * seconds, 1.)) *
           static_cast<double>(task_->demands.cells);
  }

 private:
  double steps_per_second(double steps) {
    const Stopwatch clock;
    simulation_->advance_to(last_.time + (std::floor(steps) - 0.1) * last_.time_step);
    const double seconds = clock.seconds();
    const std::uint64_t before = last_.steps;
    last_ = simulation_->sample();
    return static_cast<double>(last_.steps - before) / seconds;
  }

  const Task* task_;
  const Device* device_;
  std::shared_ptr<Simulation> simulation_;
  Sample last_;
};

}  // namespace

tune::Problem tuning_problem(const Plan& plan) {
  const Case::Points& grid = plan.given.grid;
  const Share share = plan.split.share(grid, 0);
  const Tile usual =
      Tile::usual(plan.device.gpu.has_value(), static_cast<int>(grid.alpha), share.theta.count);
  tune::Problem problem{
      "plasma", {{"grid", {grid.r, share.theta.count, grid.alpha, grid.v, share.mu.count}}}};
  if (plan.device.gpu) {
    problem.parameters = {
        tune::numbers("tile_alpha", {1, 4, 8, 16, 32, 64}, usual.alpha),
        tune::numbers("tile_threads", {8, 32, 64, max_tile_threads, staged_tile_threads},
                      usual.alpha * usual.r * usual.theta),
        tune::numbers("tile_r", {1, 2, 4, 8, 16}, usual.r)};
  } else {
    std::vector<Json> widths;
    for (int width = 1; width < usual.theta; width *= 2) widths.emplace_back(width);
    problem.parameters = {tune::numbers("tile_theta", widths, usual.theta)};
  }
  return problem;
}

Tile tile_of(const tune::Choice& choice) {
  if (choice.contains("tile_theta")) return {.theta = choice["tile_theta"]};
  return Tile::within(choice.at("tile_threads"), choice.at("tile_alpha"), choice.at("tile_r"));
}

tune::Trial tuning_trial(const Plan& plan) { return Trials(plan); }

}  // namespace tercet::plasma::io
