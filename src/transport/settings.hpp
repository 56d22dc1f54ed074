#pragma once

#include <optional>
#include <string_view>

#include "core/device/device.hpp"
#include "transport/model.hpp"
#include "transport/scoring/scorer.hpp"

namespace tercet::transport {

inline constexpr uint32_t max_events = 4'000'000'000;
inline constexpr uint32_t max_depth_bins = 100'000;
inline constexpr uint32_t max_queue_size = 1U << 28U;
inline constexpr double max_field = 1e3;
/// Finding a boundary on a helix takes a few.
inline constexpr uint32_t least_substeps = 4;

struct Gun {
  Particle particle = Particle::electron;
  double energy = 0;
  Vec3d position{};
  std::optional<Vec3d> direction;  ///< of any length; isotropic if absent
};

struct Settings {
  Gun gun;
  Vec3d field{};
  uint32_t max_substeps = 10;
  uint32_t events = 0;
  uint64_t seed = 1;
  std::optional<DepthAxis> depth;  ///< across the detector if absent

  // These change the speed and never the results. Zero leaves the choice to `complete`.
  uint32_t queue_size = 0;
  uint32_t steps_per_visit = 0;
};

/// "e+", "e-" or "gamma".
std::string_view name_of(Particle particle);

/// Throws an InputError for whatever is wrong regardless of the detector.
void check(const Settings& settings);

/// Checks the settings against the detector, and fills in what was left open.
Settings complete(Settings settings, const Model& model, const Device& device);

Source make_source(const Settings& settings);

/// The scale of the fixed-point tallies: a power of two, such that no batch can overflow.
double quanta_per_mev(const Settings& settings);

}  // namespace tercet::transport
