#pragma once

#include <optional>

#include "plasma/backend.hpp"

namespace tercet::plasma {

/// Turns what a device has measured into samples, in the units of the output.
class Sampler {
 public:
  Sampler(const Case& given, const Model& model);

  [[nodiscard]] const Axes& axes() const { return axes_; }
  [[nodiscard]] Sample sample(Backend& backend);
  /// Tells it that delta f has been multiplied by `factor`, and the tallies cleared.
  void note_scaling(double factor);

 private:
  /// The reference distribution in one radial cell.
  struct Shell {
    double volume, particles, energy;
    double momentum;
    double g_rr;  ///< its flux-surface average
  };

  void add_profiles(const std::vector<Integrals>& integrals, Sample& sample) const;
  void add_spectra(Backend& backend, Sample& sample) const;
  [[nodiscard]] Budget budget(const std::vector<Integrals>& integrals, const Tallies& tallies);

  const Geometry& geometry_;
  Range averaged_;
  Axes axes_;
  std::vector<Shell> shells_;

  /// Particles and energy, less the gains: set by the first sample, and constant if all is well.
  std::optional<std::array<double, 2>> invariants_;
  std::optional<double> earlier_time_;
  double log_reduction_ = 0;
  double earlier_log_reduction_ = 0;
};

}  // namespace tercet::plasma
