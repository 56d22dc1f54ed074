#pragma once

#include "transport/scoring/results.hpp"
#include "transport/tracking/backends.hpp"

namespace tercet::transport {

/// Fires the gun into the detector. Settings that cannot be run are an InputError.
Results run(
    const Model& model, const Settings& settings, const Device& device,
    const Progress& progress = [](uint64_t) {});

}  // namespace tercet::transport
