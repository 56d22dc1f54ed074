#pragma once

#include "transport/tracking/step_charged.hpp"
#include "transport/tracking/step_photon.hpp"

namespace tercet::transport {

/// Each kind of step has a loop or a kernel of its own, and pays for no other's branches.
enum class Motion : uint8_t { photon, straight, curved };

template <Motion Kind>
TERCET_INLINE Action step(const World& world, Track& track) {
  if constexpr (Kind == Motion::photon) {
    return step_photon(world, track);
  } else {
    return ChargedStep<Kind == Motion::curved>(world, track).take();
  }
}

}  // namespace tercet::transport
