// A track never rests on a surface. It is pushed just past each one and located there, so its
// place always agrees with its position, whichever way scattering or the field turns it next.
#pragma once

#include "transport/geometry/navigator.hpp"

namespace tercet::transport {

/// Crossings in a row that get nowhere, after which a track is stuck.
inline constexpr uint8_t max_stalls = 12;

/// The push, in mm: 10 pm, or more where a coordinate's rounding error needs it.
TERCET_INLINE double push_length(Vec3d position) {
  return 1e-8 + 1e-14 * largest_of(absolute(position));
}

/// Moves along `ray` through `boundary`, and returns the new position. `stalls` counts the
/// crossings in a row that got nowhere, and the push grows fourfold with each.
template <Repertoire R = Repertoire::any>
TERCET_INLINE Vec3d cross_boundary(const Navigator& navigator, const Ray& ray, Boundary boundary,
                                   Place& place, uint8_t& stalls) {
  const double push = push_length(ray.origin) * static_cast<double>(1U << (2U * stalls));
  Vec3d position = ray.at(boundary.distance + push);
  // A ray that lies in a surface to within rounding cannot get clear by going on. Step aside,
  // to one side and then the other.
  const double aside = stalls % 2 == 0 ? 1e-4 * push : -1e-4 * push;
  if (stalls >= 5) position = position + aside * Vec3d{0.48, 0.6, 0.64};
  const Place next = navigator.locate<R>(place, position, boundary.daughter);
  const bool stalled = next.is(place) || boundary.distance < push;
  stalls = stalled ? stalls + 1 : 0;
  place = next;
  return position;
}

}  // namespace tercet::transport
