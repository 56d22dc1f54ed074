#pragma once

#include "transport/input/primaries.hpp"
#include "transport/run.hpp"
#include "transport/tracking/tracer.hpp"

namespace tercet::transport {

/// Gets what came of some primaries. They come in their order, on the caller's thread.
/// An event's stories may be spread over several calls, but not its cells.
using HarvestSink = std::function<void(std::span<const Primary>, const Harvest&)>;

/// Follows the primaries of a feed, a batch at a time. `settings` must be complete, and no event
/// may bring more than its gun's energy. `sink` is called only if `recording` has roles.
/// Every rank calls it; only the first uses its feed and its sink, and gets the results.
Results run_listed(const Model& model, const Settings& settings, const Device& device,
                   const Feed& feed, Recording recording, const HarvestSink& sink,
                   const Progress& progress, Keeping* keeping = nullptr);

}  // namespace tercet::transport
