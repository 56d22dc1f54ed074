#pragma once

#include <functional>
#include <span>

#include "core/device/device.hpp"
#include "transport/model.hpp"
#include "transport/scoring/tallies.hpp"
#include "transport/settings.hpp"

namespace tercet::transport {

/// Hears how many events have been started so far.
using Progress = std::function<void(uint64_t events)>;

// Each runs all of `events` with complete settings.
Tallies run_on_cpu(const Model& model, const Settings& settings, int threads,
                   std::span<EventTally> events, const Progress& progress);
Tallies run_on_gpu(const Model& model, const Settings& settings, const Gpu& gpu,
                   std::span<EventTally> events, const Progress& progress);

}  // namespace tercet::transport
