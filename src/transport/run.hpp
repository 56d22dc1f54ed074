#pragma once

#include <functional>

#include "transport/scoring/results.hpp"

namespace tercet::transport {

/// Hears how many events have been started so far.
using Progress = std::function<void(uint64_t events)>;

/// Fires the gun into the detector. Settings that cannot be run are an InputError.
Results run(
    const Model& model, const Settings& settings, const Device& device,
    const Progress& progress = [](uint64_t) {});

}  // namespace tercet::transport
