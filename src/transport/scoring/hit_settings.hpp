#pragma once

#include <map>
#include <string>
#include <vector>

#include "transport/tracking/tracer.hpp"

namespace tercet::transport {

inline constexpr uint32_t max_time_bins = 100'000;

struct HitSettings {
  bool steps = false;                  ///< or else sums over cells
  std::vector<std::string> sensitive;  ///< volumes, besides those that the GDML file marks
  TimeAxis times;
  /// Birks' constant in mm / MeV by material. That of the empty name holds for all others.
  std::map<std::string, double> birks;

  [[nodiscard]] std::string kind() const { return steps ? "steps" : "cells"; }
};

/// `marked` is by label. A name that the detector lacks is an InputError, and so is having nothing
/// sensitive.
Recording recording_for(const HitSettings& hits, const Model& model, std::vector<bool> marked);

/// Chooses the envelopes again, so that photons hop over no volume whose steps are recorded.
void wall_off(const Recording& recording, Model& model);

}  // namespace tercet::transport
