#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "core/device/device.hpp"
#include "transport/field/fields.hpp"
#include "transport/model.hpp"
#include "transport/scoring/scorer.hpp"
#include "transport/tracking/order.hpp"

namespace tercet::transport {

inline constexpr uint32_t max_events = 4'000'000'000;
inline constexpr uint32_t max_depth_bins = 100'000;
inline constexpr uint32_t max_queue_size = 1U << 28U;
inline constexpr uint32_t max_block_threads = 128;
inline constexpr double max_field = 1e3;
/// Finding a boundary on a helix takes a few.
inline constexpr uint32_t least_substeps = 4;

struct Gun {
  Particle particle = Particle::electron;
  double energy = 0;
  Vec3d position{};
  std::optional<Vec3d> direction;  ///< of any length; isotropic if absent
};

/// Parts of the design that can be switched off, to measure what each is worth.
struct Measures {
  bool graphs = true;
  bool stream_ordered_memory = true;
  bool inherit_places = true;
  bool lean_kernels = true;  ///< compiled for the geometry's Repertoire
};

struct Settings {
  Gun gun;
  Vec3d field{};
  std::shared_ptr<const Fields> maps;  ///< in place of `field`
  uint32_t max_substeps = 10;
  uint32_t events = 0;
  uint64_t seed = 1;
  std::optional<DepthAxis> depth;  ///< across the detector if absent
  bool woodcock = true;            ///< whether photons hop in the model's envelopes

  // These change the speed and never the results. Zero leaves the choice to `complete`.
  uint32_t queue_size = 0;
  uint32_t steps_per_visit = 0;
  TrackOrder track_order = TrackOrder::automatic;
  uint32_t block_threads = max_block_threads;  ///< a multiple of 32
  uint32_t occupancy = 100;  ///< each grid's percentage of the blocks that a GPU holds at once

  Measures measures;
};

/// "e+", "e-" or "gamma".
std::string_view name_of(Particle particle);

/// The names of the orders, from `none` on.
inline constexpr std::array<std::string_view, 5> track_orders{"none", "type", "material", "volume",
                                                              "energy"};
std::string_view name_of(TrackOrder order);
/// Throws an InputError for any other text.
TrackOrder parse_track_order(std::string_view name);

Repertoire repertoire_for(const Model& model, const Settings& settings);
/// Of charged tracks.
Motion motion_for(const Settings& settings);

/// Throws an InputError for whatever is wrong regardless of the detector.
void check(const Settings& settings);

/// Checks the settings against the detector, and fills in what was left open.
Settings complete(Settings settings, const Model& model, const Device& device);

/// The part of that which chooses how tracks are queued.
Settings with_schedule(Settings settings, const Device& device);

Source make_source(const Settings& settings);

/// The scale of the fixed-point tallies: a power of two, such that no batch can overflow.
double quanta_per_mev(const Settings& settings);

}  // namespace tercet::transport
