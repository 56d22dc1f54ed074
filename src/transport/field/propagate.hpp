// Moves a track along its line or curve until the distance is used up or a boundary is met.
#pragma once

#include "transport/field/mapped_path.hpp"
#include "transport/geometry/navigator.hpp"

namespace tercet::transport {

struct Flight {
  float length;     ///< travelled
  Vec3f direction;  ///< at the end
  Ray last_leg;     ///< the flight ends along this, at `end.distance`
  Boundary end;
  bool crosses;  ///< whether `end` is a boundary

  [[nodiscard]] TERCET_INLINE Vec3d position() const { return last_leg.at(end.distance); }
};

/// Where a flight starts.
struct Departure {
  Vec3d position;
  Vec3f direction;
  float safety;  ///< a length of path that is known to be free
};

template <Repertoire R = Repertoire::any>
TERCET_INLINE Flight fly_straight(const Navigator& navigator, const Place& place,
                                  const Departure& start, float distance) {
  const Ray ray{start.position, start.direction.as<double>()};
  if (distance > 0.999F * start.safety) {
    const Boundary next = navigator.next_boundary<R>(place, ray, distance);
    if (next.distance <= distance) {
      return {static_cast<float>(next.distance), start.direction, ray, next, true};
    }
  }
  return {distance, start.direction, ray, {distance, Boundary::own_surface}, false};
}

/// Follows a Helix or a MappedPath by straight legs, and looks for boundaries along them.
template <class Path>
class CurvedFlight {
 public:
  TERCET_INLINE CurvedFlight(const Path& path, const Departure& start, float distance)
      : path_(path),
        longest_(path.longest_leg(start.direction)),
        position_(start.position),
        direction_(start.direction),
        clear_(0.999F * start.safety),
        left_(distance),
        trial_(lesser(distance, greater(longest_, clear_))),
        distance_(distance) {}

  /// Ends early, without a boundary, if the legs run out.
  template <Repertoire R = Repertoire::any>
  TERCET_INLINE Flight fly(const Navigator& navigator, const Place& place, uint32_t legs) {
    for (; legs > 0 && left_ > 0; --legs) {
      const Arc arc = path_.leg(direction_, trial_, clear_);
      const float span = tangent_ ? trial_ : norm(arc.shift);
      const Vec3f heading = tangent_ || span < 1e-15F ? direction_ : (1 / span) * arc.shift;
      const Ray leg{position_, heading.as<double>()};
      const Boundary next = trial_ <= clear_ ? Boundary{infinity, Boundary::own_surface}
                                             : navigator.next_boundary<R>(place, leg, span);
      if (next.distance > span) {
        advance(leg.at(span), arc.direction);
        continue;
      }
      const auto along_leg = static_cast<float>(next.distance);
      const float along_arc = trial_ * along_leg / greater(span, 1e-30F);
      const Arc there = path_.arc(direction_, along_arc);
      if (accept(along_arc, norm(there.shift - along_leg * heading), legs == 1)) {
        return {flown_ + along_arc, there.direction, leg, next, true};
      }
    }
    return {left_ > 0 ? flown_ : distance_,
            direction_,
            {position_, direction_.as<double>()},
            {0, Boundary::own_surface},
            false};
  }

 private:
  TERCET_INLINE void advance(Vec3d position, Vec3f direction) {
    path_.advance(position);
    position_ = position;
    direction_ = direction;
    flown_ += trial_;
    left_ -= trial_;
    clear_ -= trial_;
    trial_ = lesser(left_, lesser(longest_, 3 * trial_));
    tangent_ = false;
  }

  /// Whether a leg's hit, which is `miss` from the path, will do. If not, picks the next leg.
  TERCET_INLINE bool accept(float along_arc, float miss, bool last_leg) {
    if (tangent_ || (last_leg && flown_ == 0)) return true;
    if (along_arc < crossing_tolerance) {
      // From a surface, a chord can go in where the track goes out. Only the tangent can tell.
      trial_ = lesser(trial_, path_.longest_tangent(direction_, crossing_tolerance));
      tangent_ = true;
      return false;
    }
    // Far from its start, FP32 cannot place the path to the tolerance.
    if (miss <= crossing_tolerance + 1e-6F * along_arc) return true;
    // A chord that ends just past the boundary meets it close to the arc.
    trial_ = lesser(along_arc + 2 * miss, (along_arc + trial_) / 2);
    return false;
  }

  Path path_;
  float longest_;
  Vec3d position_;
  Vec3f direction_;
  float clear_, left_, trial_, distance_;
  float flown_ = 0;
  bool tangent_ = false;  ///< whether the next leg is along the tangent, and not a chord
};

}  // namespace tercet::transport
