#pragma once

#include "transport/settings.hpp"
#include "transport/tracking/schedule.hpp"

namespace tercet::transport {

using TrackKernel = void (*)(Workspace);

struct TrackKernels {
  std::array<TrackKernel, 4> steps;  ///< by Motion; a map's is null in the lean repertoires
  TrackKernel interact;
};

/// There are traced ones for every repertoire but `boxes`.
template <Repertoire R, bool Traced>
TrackKernels track_kernels();

}  // namespace tercet::transport
