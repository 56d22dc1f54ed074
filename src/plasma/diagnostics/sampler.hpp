#pragma once

#include <optional>

#include "plasma/backend.hpp"

namespace tercet::plasma {

Axes axes_of(const Geometry& geometry);

/// Turns what the devices have measured into samples, in the units of the output. Every rank gets
/// the same.
class Sampler {
 public:
  /// What later samples depend on.
  struct Past {
    /// Particles and energy, less the gains: set by the first sample, and constant if all is well.
    std::optional<std::array<double, 2>> invariants;
    std::optional<double> time;  ///< of the last sample
    double log_reduction = 0;
    double sampled_log_reduction = 0;
  };

  Sampler(const Case& given, const Model& model, const comm::Group& ranks = {});

  [[nodiscard]] const Axes& axes() const { return axes_; }
  [[nodiscard]] Sample sample(Backend& backend);
  /// Tells it that delta f has been multiplied by `factor`, and the tallies cleared.
  void note_scaling(double factor);
  [[nodiscard]] Past& past() { return past_; }

 private:
  /// The reference distribution of one species in one radial cell, in that species' units.
  struct Shell {
    double volume, particles, energy;
    double momentum, field_momentum;
    double g_rr;  ///< its flux-surface average
  };

  void add_profiles(const std::vector<Integrals>& integrals, Sample& sample) const;
  void add_electrons(const std::vector<Integrals>& integrals, Sample& sample) const;
  void add_transport(const std::vector<Integrals>& integrals, Sample& sample) const;
  void add_means(Sample& sample, const std::vector<double>& drives) const;
  void add_spectra(Backend& backend, Sample& sample) const;
  [[nodiscard]] Budget budget(const std::vector<Integrals>& integrals, const Tallies& tallies);

  const Geometry& geometry_;
  Range averaged_;
  Axes axes_;
  std::vector<Shell> shells_;  ///< by species and r
  Past past_;
};

}  // namespace tercet::plasma
