// Small systems for the engine's tests, and plain sums to hold it to.
#pragma once

#include <random>

#include "devices.hpp"
#include "md/cell.hpp"
#include "md/simulation.hpp"
#include "md/units.hpp"

namespace tercet::md {

struct Case {
  System system;
  Settings settings;

  [[nodiscard]] std::vector<Vec3d>& positions() { return system.configuration.positions; }
  [[nodiscard]] Molecule& molecule() { return system.field.molecules.front(); }
  [[nodiscard]] Electrostatics& electrostatics() { return settings.interactions.electrostatics; }
  void set_cutoff(double cutoff) {
    settings.interactions.cutoff = settings.interactions.vdw_cutoff = cutoff;
  }
};

class MdTest : public DeviceTest {
 protected:
  /// On the CPU, one thread: tests run side by side.
  [[nodiscard]] Simulation start(const Case& given, int threads = 1) const {
    Device chosen = device();
    chosen.threads = threads;
    return {given.system, given.settings, chosen};
  }
};

class Draws {
 public:
  explicit Draws(uint64_t seed) : engine_(seed) {}

  double between(double low, double high) {
    return mix(low, high, static_cast<double>(engine_() >> 11U) * 0x1p-53);
  }
  Vec3d vector(double size) {
    return {between(-size, size), between(-size, size), between(-size, size)};
  }
  Mat3d rotation();

 private:
  std::mt19937_64 engine_;
};

inline constexpr double argon_depth = 99.6;
inline constexpr double argon_size = 3.405;

/// Copies of a shape, turned at random, on a shaken lattice of `per_edge` cubed points in `cell`.
std::vector<Vec3d> lattice(const Mat3d& cell, int per_edge, const std::vector<Vec3d>& shape,
                           uint64_t seed = 1);

/// A sheared cell with edges of about this length, in no special orientation.
Mat3d skewed_cell(double edge, uint64_t seed = 1);

/// Argon at 120 K, a little less dense than the liquid, with forces that vanish at the cutoff.
Case argon(int per_edge);

/// Two kinds of ion in a skewed cell, with no interactions yet.
Case ions(int per_edge);

enum class Held : uint8_t { by_springs, by_triangle, by_constraints, as_body };

/// Three-site water at 300 K with smooth forces. As a body, its charge is on a fourth, massless
/// site.
Case water(int per_edge, Held held);

/// A zigzag chain of constrained atoms in each of `per_edge` squared rows, closed through the cell.
Case endless_chains(int per_edge, uint32_t length);

/// The distance to the nearest image, by trying all that could be.
double nearest_distance(const Cell& cell, Vec3d apart);

std::vector<Site> sites_by_atom(const ForceField& field);

double rms_difference(const std::vector<Vec3d>& a, const std::vector<Vec3d>& b);
double rms(const std::vector<Vec3d>& a);

}  // namespace tercet::md
