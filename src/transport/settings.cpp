#include "transport/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "core/errors.hpp"
#include "core/io/room.hpp"
#include "transport/tracking/pipeline.hpp"

namespace tercet::transport {
namespace {

std::string text_of(Vec3d v) { return fmt::format("({:g}, {:g}, {:g})", v.x, v.y, v.z); }

void check_gun_is_inside(const Settings& settings, const Model& model) {
  HostMemory memory;
  const Navigator navigator = model.geometry.navigator(memory);
  const Source source = make_source(settings);
  // An isotropic gun has to be clear of the surface, since it fires outwards too.
  const double height =
      navigator.solids.signed_distance(navigator.volume_at(Place::world()).solid, source.position);
  const bool inside = source.isotropic ? height < -2 * push_length(source.position)
                                       : !source.primary(navigator, 0).place.outside();
  if (inside) return;
  const Bounds& world = model.geometry.world_bounds();
  throw InputError(fmt::format(
      "position: the gun at {} mm is outside the world volume or on its surface; the world lies "
      "between {} and {} mm",
      text_of(source.position), text_of(world.low), text_of(world.high)));
}

DepthAxis depth_across_detector(const Settings& settings, const Model& model) {
  const Source source = make_source(settings);
  DepthAxis axis{200, source.isotropic ? 0 : infinity, -infinity};
  for (const Vec3d corner : model.geometry.detector_bounds().corners()) {
    const Vec3d offset = corner - source.position;
    const double depth =
        source.isotropic ? norm(offset) : dot(offset, source.direction.as<double>());
    axis.low = std::min(axis.low, depth);
    axis.high = std::max(axis.high, depth);
  }
  axis.high = std::max(axis.high, axis.low + 1e-6);
  return axis;
}

uint32_t default_queue_size(const Settings& settings, const Device& device) {
  if (!device.gpu) return 4096;
  const double fills_the_gpu = 65536.0 * device.gpu->multiprocessors;
  const double fits = static_cast<double>(device.gpu->free_bytes) / 4 / Pipeline::bytes_per_slot;
  const double needed = 65536 + settings.events * visits_per_event(settings.gun.energy);
  return static_cast<uint32_t>(std::max(1024.0, std::min({fills_the_gpu, fits, needed})));
}

void check_memory(const Settings& settings, const Device& device) {
  const std::size_t copies = device.gpu ? 1 : static_cast<std::size_t>(device.threads);
  const std::size_t needed = copies * settings.queue_size * Pipeline::bytes_per_slot;
  const std::size_t available = room_on(device);
  if (needed <= available) return;
  throw InputError(fmt::format("queue-size: {} tracks need {}, and the device has {}",
                               settings.queue_size, size_text(static_cast<double>(needed)),
                               size_text(static_cast<double>(available))));
}

}  // namespace

std::string_view name_of(Particle particle) {
  constexpr std::array<std::string_view, particle_count> names{"e+", "e-", "gamma"};
  return names.at(static_cast<std::size_t>(particle));
}

std::string_view name_of(TrackOrder order) {
  return track_orders.at(static_cast<std::size_t>(order) - 1);
}

TrackOrder parse_track_order(std::string_view name) {
  const auto* found = std::ranges::find(track_orders, name);
  if (found != track_orders.end()) return static_cast<TrackOrder>(found - track_orders.begin() + 1);
  throw InputError(
      fmt::format("found '{}', expected one of {}", name, fmt::join(track_orders, ", ")));
}

Repertoire repertoire_for(const Model& model, const Settings& settings) {
  return settings.measures.lean_kernels ? model.geometry.repertoire() : Repertoire::any;
}

Motion motion_for(const Settings& settings) {
  if (settings.maps) return Motion::mapped;
  return norm(settings.field) < 1e-20 ? Motion::straight : Motion::curved;
}

void check(const Settings& settings) {
  const Gun& gun = settings.gun;
  if (!(gun.energy >= lowest_energy) || gun.energy > highest_energy) {
    throw InputError(fmt::format(
        "energy: {:g} MeV is beyond the physics tables, which go from 100 eV to 100 TeV",
        gun.energy));
  }
  if (gun.direction && !std::isnormal(norm(*gun.direction))) {
    throw InputError(fmt::format("direction: {} points nowhere", text_of(*gun.direction)));
  }
  if (!(norm(settings.field) <= max_field)) {
    throw InputError(
        fmt::format("field: {} T is over the limit of {:g} T", text_of(settings.field), max_field));
  }
  if (settings.events == 0 || settings.max_substeps < least_substeps) {
    throw InputError(
        fmt::format("a run needs at least 1 event and {} field substeps", least_substeps));
  }
  if (settings.block_threads % 32 != 0 || settings.block_threads - 1 >= max_block_threads ||
      settings.occupancy - 1 >= 100) {
    throw InputError(
        fmt::format("a block has 32 to {} threads in steps of 32, and the occupancy is 1 to 100 %",
                    max_block_threads));
  }
  if (const auto& depth = settings.depth;
      depth && (depth->bins == 0 || !(depth->high - depth->low >= 1e-9))) {
    throw InputError(
        fmt::format("depth: found {} bins from {:g} to {:g} mm, expected a rising range",
                    depth->bins, depth->low, depth->high));
  }
  if (const std::size_t needed = settings.events * sizeof(EventTally);
      needed > host_memory_bytes() / 4 * 3) {
    throw InputError(fmt::format(
        "events: the results of {} events need {}, over three quarters of this machine's "
        "memory; split them among runs with different seeds",
        settings.events, size_text(static_cast<double>(needed))));
  }
}

Settings complete(Settings settings, const Model& model, const Device& device) {
  check(settings);
  check_gun_is_inside(settings, model);
  if (!settings.depth) settings.depth = depth_across_detector(settings, model);
  return with_schedule(std::move(settings), device);
}

Settings with_schedule(Settings settings, const Device& device) {
  if (settings.queue_size == 0) settings.queue_size = default_queue_size(settings, device);
  if (settings.steps_per_visit == 0) settings.steps_per_visit = device.gpu ? 8 : 1000;
  if (settings.track_order == TrackOrder::automatic)
    settings.track_order = device.gpu ? TrackOrder::energy : TrackOrder::type;
  check_memory(settings, device);
  return settings;
}

Source make_source(const Settings& settings) {
  const Gun& gun = settings.gun;
  const Vec3d direction = normalized(gun.direction.value_or(Vec3d{0, 0, 1}));
  return {gun.particle, !gun.direction,        gun.energy,
          gun.position, direction.as<float>(), settings.seed};
}

double quanta_per_mev(const Settings& settings) {
  // Up to 2^24 events the scale depends on the energy alone, so a longer run repeats a shorter one.
  const int batch_bits = std::max(16, std::bit_width((settings.events - 1) / batch_count));
  const int energy_bits = std::ilogb(settings.gun.energy + 2 * electron_mass) + 1;
  return std::ldexp(1.0, 62 - batch_bits - energy_bits);
}

}  // namespace tercet::transport
