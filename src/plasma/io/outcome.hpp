// What a run has produced so far.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plasma/io/oscillation.hpp"
#include "plasma/results.hpp"

namespace tercet::plasma::io {

struct Mode {
  std::uint32_t n = 0;
  Average growth_rate, frequency;  ///< v_ti/R0
};

constexpr bool measures_transport(Run run) {
  return run == Run::turbulence || run == Run::neoclassical;
}

/// Over Case::Output::r, in the units of a Sample.
struct Transport {
  Average chi, heat_flux, temperature_gradient;
  Average neoclassical_chi, neoclassical_heat_flux, electron_heat_flux, particle_flux;
  Average power;  ///< that the ions' heat flux carries, by both drifts
  Average temperature, density;
};

/// Likewise. The heat is that of both drifts.
struct Neoclassical {
  Average chi, heat_flux;
  Average heat_coefficient, chang_hinton;  ///< K2, as measured and by their formula
  Average nu_star, flow_coefficient, radial_field;
};

/// In the units of Case::Heating::power. The terms after the input are what it goes to.
struct PowerBalance {
  Average input, sink;
  Average boundary;  ///< the sum of the next three
  Average walls, seam, buffers;
  Average source, dissipation, background, collisions, passing;
  Average storage;  ///< d/dt of the kinetic and the field's energy
  /// The share of the input that is left by all terms, and by the sink, boundary and storage alone.
  Average imbalance, strict_imbalance;
};

/// What the window of one simulation gives.
struct Findings {
  std::vector<Mode> modes;                ///< one, but by Axes::n for turbulence
  std::optional<Oscillation> zonal_flow;  ///< of a zonal run
  std::optional<Transport> transport;     ///< of a run that `measures_transport`
  Average residual;                       ///< of a zonal run
  std::optional<Neoclassical> neoclassical;
  std::optional<PowerBalance> power_balance;  ///< of a flux-driven run
};

/// Of one simulation. It is empty until that starts.
struct History {
  Axes axes;
  std::vector<Sample> samples;
  std::vector<double> plane_times;
  std::vector<double> planes;        ///< by [plane_time][r][angle]
  std::optional<Findings> findings;  ///< only once the window has closed
};

enum class Status : std::uint8_t { running, completed, interrupted, blow_up, failed };

struct Outcome {
  std::vector<History> histories;  ///< by Plan::tasks
  Status status = Status::running;
  std::string message;  ///< why the run ended early
  std::vector<std::string> warnings;
  std::size_t device_bytes = 0;
  std::uint64_t steps = 0;
  double cell_steps = 0;
  double setup_seconds = 0, step_seconds = 0, write_seconds = 0, total_seconds = 0;
  std::string origin;  ///< Origin::record as JSON text; empty if the run began with its seed

  [[nodiscard]] double cell_steps_per_second() const {
    return step_seconds > 0 ? cell_steps / step_seconds : 0;
  }
};

}  // namespace tercet::plasma::io
