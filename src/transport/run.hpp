#pragma once

#include <functional>

#include "transport/resume/ledger.hpp"
#include "transport/scoring/results.hpp"

namespace tercet::transport {

/// Hears how many events have been started so far, on all ranks. Only the first rank's is called.
using Progress = std::function<void(uint64_t events)>;

/// Fires the gun into the detector. Settings that cannot be run are an InputError. Every rank
/// of the device calls it, and the first gets the results.
Results run(
    const Model& model, const Settings& settings, const Device& device,
    const Progress& progress = [](uint64_t) {}, Keeping* keeping = nullptr);

}  // namespace tercet::transport
