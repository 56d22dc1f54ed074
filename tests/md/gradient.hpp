#pragma once

#include "md/support.hpp"

namespace tercet::md {

class GradientTest : public MdTest {
 protected:
  /// Holds forces and stress to finite differences of the energy, and mixed precision to double.
  void expect_gradient(Case given) {
    constexpr double tolerance = 1e-6;
    given.settings.ensemble.temperature = 0;
    Simulation simulation = start(given);
    const std::vector<Vec3d> forces = simulation.frame()().forces;
    const Sample sample = simulation.sample();
    ASSERT_GT(rms(forces), 0);

    // The mesh's net force is taken off, so the move has no net part either.
    Draws draws(7);
    std::vector<Vec3d> move;
    while (move.size() < forces.size())
      move.push_back(move.size() % 2 == 0 ? draws.vector(1) : -move.back());
    double work = 0;
    for (std::size_t k = 0; k < move.size(); ++k) work += dot(move[k], forces[k]);
    const double scale = rms(forces) * sqrt(static_cast<double>(move.size()));
    EXPECT_NEAR(slope(given, 1e-5,
                      [&](Case& moved, double h) {
                        for (std::size_t k = 0; k < move.size(); ++k)
                          moved.positions()[k] = moved.positions()[k] + h * move[k];
                      }),
                -work, tolerance * scale);

    const Mat3d any{draws.vector(1), draws.vector(1), draws.vector(1)};
    // A traceless strain leaves out the tail, whose virial is not a derivative at fixed cutoff.
    const Mat3d strain = given.system.field.vdw.empty() ? any : any - scalar_matrix(trace(any) / 3);
    EXPECT_NEAR(slope(given, 1e-6,
                      [&](Case& strained, double h) {
                        const Mat3d map = scalar_matrix(1) + h * strain;
                        strained.system.configuration.cell =
                            strained.system.configuration.cell * map;
                        for (Vec3d& position : strained.positions()) position = position * map;
                      }),
                -sample.volume() * trace(sample.pressure * strain), 10 * tolerance * scale);
    EXPECT_NEAR(sample.virial(), -sample.volume() * trace(sample.pressure), 1e-9 * scale);

    given.settings.precision = Precision::mixed;
    EXPECT_LT(rms_difference(start(given).frame()().forces, forces), 2e-5 * rms(forces));
  }

 private:
  template <class Change>
  double slope(const Case& given, double h, Change change) {
    const auto energy = [&](double amount) {
      Case changed = given;
      change(changed, amount);
      return start(changed).sample().potential();
    };
    return (energy(h) - energy(-h)) / (2 * h);
  }
};

}  // namespace tercet::md
