// Moves a track along its line or helix until the distance is used up or a boundary is met.
#pragma once

#include "transport/field/helix.hpp"
#include "transport/geometry/navigator.hpp"

namespace tercet::transport {

/// A chord may miss its arc by this much (mm), so a volume that is only clipped can be missed.
inline constexpr float chord_tolerance = 0.25F;
/// A point on a boundary is at most this far from the helix. Both are Geant4's defaults.
inline constexpr float crossing_tolerance = 1e-3F;

struct Flight {
  float length;     ///< travelled
  Vec3f direction;  ///< at the end
  Ray last_leg;     ///< the flight ends along this, at `end.distance`
  Boundary end;
  bool crosses;  ///< whether `end` is a boundary

  [[nodiscard]] TERCET_INLINE Vec3d position() const { return last_leg.at(end.distance); }
};

/// `helix` is null for a straight line. `safety` is a distance known to be free around the start.
TERCET_INLINE Flight propagate(const Navigator& navigator, const Place& place, Vec3d position,
                               Vec3f direction, float distance, float safety, const Helix* helix,
                               uint32_t max_substeps) {
  const float longest = helix != nullptr ? helix->longest_arc(direction, chord_tolerance) : distance;
  float clear = 0.999F * safety;
  float left = distance;
  float flown = 0;
  float trial = lesser(left, greater(longest, clear));
  for (uint32_t substep = 0; substep < max_substeps; ++substep) {
    Helix::Arc arc{trial * direction, direction};
    Ray leg{position, direction.as<double>()};
    float chord = trial;
    if (helix != nullptr) {
      arc = helix->arc(direction, trial);
      chord = norm(arc.shift);
      if (chord > 1e-15F) leg.direction = ((1 / chord) * arc.shift).as<double>();
    }
    const Boundary next = trial <= clear ? Boundary{infinity, Boundary::own_surface}
                                         : navigator.next_boundary(place, leg, chord);
    if (next.distance > chord) {
      position = leg.at(chord);
      direction = arc.direction;
      if (trial == left) {
        flown = distance;
        break;
      }
      flown += trial;
      left -= trial;
      clear -= trial;
      trial = lesser(left, longest);
      continue;
    }
    const auto along_chord = static_cast<float>(next.distance);
    if (helix == nullptr) return {along_chord, direction, leg, next, true};
    const float along_arc = trial * along_chord / greater(chord, 1e-30F);
    const Helix::Arc there = helix->arc(direction, along_arc);
    const float miss = norm(there.shift - along_chord * leg.direction.as<float>());
    // Far from its start, FP32 cannot place the helix to the tolerance. The last substep takes
    // what it has if the step would otherwise get nowhere.
    const bool last_chance = substep + 1 == max_substeps && flown == 0;
    if (miss <= crossing_tolerance + 1e-6F * along_arc || last_chance) {
      return {flown + along_arc, there.direction, leg, next, true};
    }
    // A chord that ends just past the boundary meets it close to the arc.
    trial = lesser(along_arc + 2 * miss, (along_arc + trial) / 2);
  }
  return {flown, direction, {position, direction.as<double>()}, {0, Boundary::own_surface}, false};
}

}  // namespace tercet::transport
