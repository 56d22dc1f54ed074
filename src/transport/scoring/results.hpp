#pragma once

#include <string>
#include <vector>

#include "transport/input/primaries.hpp"
#include "transport/model.hpp"
#include "transport/scoring/tallies.hpp"
#include "transport/settings.hpp"

namespace tercet::transport {

/// A mean over events in MeV, and its standard error. One event gives an error of zero.
struct Estimate {
  double mean = 0;
  double error = 0;

  bool operator==(const Estimate&) const = default;
};

struct NamedEstimate {
  std::string name;
  Estimate value;

  bool operator==(const NamedEstimate&) const = default;
};

/// The tracks killed for one fault in one logical volume, and where one of them was.
struct Kills {
  std::string volume;
  Fault fault;
  int64_t count;
  double energy;  ///< of them all
  struct {
    Vec3f position, direction;
    float energy;
    uint32_t event;
    Particle particle;
  } example;
};

struct Results {
  Settings settings;  ///< complete
  double mev_per_quantum = 0;
  std::vector<EventTally> events;
  bool has_exit_angles = true;
  std::optional<PrimaryCensus> primaries;  ///< if they came from a file, and the gun is a stand-in

  Estimate deposit, escaped, killed;
  double deposit_rms = 0;
  std::vector<NamedEstimate> materials, volumes;
  std::vector<Estimate> depth;  ///< by slot of the depth axis
  std::vector<Kills> kills;

  Effort effort;
  double seconds = 0;  ///< from setting up the device to having its tallies on the host

  [[nodiscard]] double mev(int64_t quanta) const {
    return static_cast<double>(quanta) * mev_per_quantum;
  }
};

Results summarise(const Model& model, const Settings& settings, std::vector<EventTally> events,
                  const Tallies& tallies);

inline const char* name_of(Fault fault) { return fault == Fault::looping ? "looping" : "stuck"; }

}  // namespace tercet::transport
