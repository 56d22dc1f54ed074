// A backend whose arrays a test can fill and read.
#pragma once

#include <functional>
#include <random>

#include "plasma/backend.hpp"

namespace tercet::plasma {

/// The Cyclone case on a small grid, with no dissipation, buffers or source.
inline Case small_cyclone() {
  return {.run = Run::turbulence,
          .equilibrium = {180, 0.36, {0.86, -0.16, 2.52}},
          .profiles = {6.96, 2.23},
          .domain = {.wedge = 10, .r = {0.42, 0.58}, .v_max = 4.5},
          .grid = {14, 10, 12, 12, 3},
          .start = {.centre = 0.5, .width = 0.05, .amplitude = 1e-2},
          .output = {.r = {0.45, 0.55}}};
}

/// Numbers from -1 to 1.
class Noise {
 public:
  explicit Noise(unsigned seed) : engine_(seed) {}
  double operator()() { return std::uniform_real_distribution(-1., 1.)(engine_); }

 private:
  std::mt19937_64 engine_;
};

struct Cell : Column {
  int v;
};

class Rig {
 public:
  /// `alter` may change the model first.
  Rig(const Case& given, const Device& device, const std::function<void(Model&)>& alter = {})
      : model_(given) {
    if (alter) alter(model_);
    backend_ = make_backend(model_, given.time, device);
  }

  /// The potential then stays as `set_potential` leaves it.
  static void freeze_field(Model& model) { model.geometry.grid.modes = 0; }

  [[nodiscard]] const Geometry& geometry() const { return model_.geometry; }
  [[nodiscard]] const Grid& grid() const { return geometry().grid; }
  [[nodiscard]] const State& state() const { return backend_->state(); }
  [[nodiscard]] Backend& backend() const { return *backend_; }

  [[nodiscard]] std::size_t index(const Column& column) const {
    return static_cast<std::size_t>(grid().by_alpha(column.index) + column.alpha);
  }
  [[nodiscard]] std::size_t index(const Cell& cell) const {
    return static_cast<std::size_t>(grid().by_cell(cell.index) + grid().by_alpha(cell.v) +
                                    cell.alpha);
  }
  [[nodiscard]] double jacobian(const Cell& cell) const {
    const Node& node = geometry().node(cell);
    return node.jacobian + grid().v.at(cell.v) * node.jacobian_by_v;
  }

  /// Those inside the grid.
  void each_cell(const std::function<void(const Cell&)>& visit) const {
    for (int n = 0; n < grid().inner_sites(); ++n) {
      for (int k = 0; k < grid().v.count; ++k) {
        for (int a = 0; a < grid().alpha.count; ++a) visit({{grid().inner_site(n), a}, k});
      }
    }
  }

  /// Ghosts too. It takes effect with `set_distribution`.
  void set_potential(const std::function<double(const Column&)>& value) const {
    std::vector<double> values;
    for (int n = 0; n < grid().sites(); ++n) {
      for (int a = 0; a < grid().alpha.count; ++a) values.push_back(value({grid().any_site(n), a}));
    }
    backend_->memory().copy(state().ring_potential, values.data(), values.size());
  }

  void set_distribution(const std::function<double(const Cell&)>& value) const {
    std::vector<double> values(size_of(grid().by_cell(grid().sites())));
    each_cell([&](const Cell& cell) { values[index(cell)] = value(cell); });
    backend_->write_distribution(0, values);
    backend_->perturb(1, {});
  }

  [[nodiscard]] std::vector<double> distribution(std::size_t stage = 0) const {
    const std::size_t cells = size_of(grid().by_cell(grid().sites()));
    if (geometry().features.precision == Precision::full)
      return backend_->read(state().f.at(stage), cells);
    const std::vector<float> narrow = backend_->read(state().narrow.f.at(stage), cells);
    return {narrow.begin(), narrow.end()};
  }
  [[nodiscard]] std::vector<double> columns(const double* array) const {
    return backend_->read(array, size_of(grid().by_alpha(grid().sites())));
  }

  /// d(delta f)/dt in Omega_i, from what the first stage of one step has left in the blend. The
  /// case must have a time.step of 1.
  [[nodiscard]] std::vector<double> rates() const {
    backend_->advance_to(1);
    const std::vector<double> second = distribution(2);
    std::vector<double> rates = backend_->read(state().blend, second.size());
    const double quarter_step = geometry().equilibrium.major_radius() / 4;
    for (std::size_t n = 0; n < rates.size(); ++n) rates[n] = (rates[n] - second[n]) / quarter_step;
    return rates;
  }

 private:
  Model model_;
  std::unique_ptr<Backend> backend_;
};

}  // namespace tercet::plasma
