// Lists of primaries, from a HepMC file or from the gun.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "transport/settings.hpp"

namespace tercet::transport {

/// Gives an event's primaries. It is asked for each event in turn, from 0.
using Feed = std::function<void(uint32_t event, std::vector<Primary>& primaries)>;

/// What becomes of the final-state particles in a file.
struct PrimaryCensus {
  /// Energies are total ones, as the file has them.
  struct Count {
    uint64_t particles = 0;
    double energy = 0;
  };
  struct Event {
    int64_t number;  ///< the file's
    double energy;   ///< kinetic, of those that are followed
  };

  std::filesystem::path file;
  std::map<int32_t, Count> followed, others;  ///< by PDG code
  Count outside_world, beyond_tables;
  std::vector<Event> events;
  double mean_energy = 0;  ///< of the events
  double most_energy = 0;  ///< that one event can leave, with its positrons' annihilation
  std::optional<Primary> first;
  uint64_t digest = 0;  ///< of the events' numbers and final particles

  [[nodiscard]] std::vector<std::string> warnings() const;
};

int32_t pdg_code(Particle particle);

/// Reads so many `events`, or all, so that a fault is found before any work is done.
PrimaryCensus survey_primaries(const std::filesystem::path& file, const Model& model,
                               std::optional<uint32_t> events);

/// What sizes the queues and measures depth in place of a gun: a source of the events' mean energy,
/// isotropic at the origin. If that is not inside the world, it fires as the first primary does.
Gun stand_in_gun(const PrimaryCensus& census, const Model& model);

// The model must outlive a feed.
Feed file_feed(const std::filesystem::path& file, const Model& model, uint64_t seed);
Feed gun_feed(const Model& model, const Settings& settings);

}  // namespace tercet::transport
