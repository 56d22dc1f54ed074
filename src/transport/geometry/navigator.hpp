// Where a point is in the volume hierarchy, and how far it is from the next boundary.
#pragma once

#include "transport/geometry/daughter_grid.hpp"
#include "transport/geometry/solids.hpp"

namespace tercet::transport {

/// A solid with daughters. The copies of a logical volume share one unless their shapes differ.
struct alignas(16) Volume {
  SolidId solid;
  uint32_t label;   ///< the logical volume, for scoring
  uint32_t couple;  ///< its material and cuts, for physics
  Slice daughters;  ///< in the placements
  Slice tree;       ///< in the branches
  uint32_t grid = DaughterGrid::none;
};

struct Placement {
  Transform frame;  ///< from the mother's frame to the daughter's
  SolidId solid;
  uint32_t volume;
};

/// One path through the hierarchy, from the root of a scene. A scene is a subtree expanded into
/// nodes once and shared by all its placements; the world is the outermost.
struct alignas(16) Node {
  static constexpr uint32_t none = ~0U;

  uint32_t volume;
  uint32_t parent;       ///< `none` for a daughter of the scene's root, and for the world
  uint32_t first_child;  ///< the daughters' nodes are consecutive
  uint32_t opens_scene;  ///< whether they are in a scene of their own
  Transform frame;       ///< from the scene's root to this volume
};

inline constexpr int max_scene_depth = 4;

/// A placed volume: one node for each scene that it is in, innermost first.
struct Place {
  std::array<uint32_t, max_scene_depth> nodes;

  [[nodiscard]] TERCET_INLINE static Place world() {
    return {{0, Node::none, Node::none, Node::none}};
  }
  [[nodiscard]] TERCET_INLINE bool outside() const { return nodes[0] == Node::none; }
  [[nodiscard]] TERCET_INLINE bool is(const Place& other) const {
    return nodes[0] == other.nodes[0] && nodes[1] == other.nodes[1] && nodes[2] == other.nodes[2] &&
           nodes[3] == other.nodes[3];
  }
};

struct Boundary {
  static constexpr uint32_t own_surface = ~0U;

  double distance;
  uint32_t daughter;  ///< the one that is entered, or `own_surface`
};

struct Navigator {
  SolidsView solids;
  const Volume* volumes;
  const Placement* placements;
  const Branch* branches;
  const Node* nodes;
  const DaughterGrid* grids;
  const Slice* cells;

  [[nodiscard]] TERCET_INLINE const Volume& volume_at(const Place& place) const {
    return volumes[nodes[place.nodes[0]].volume];
  }

  /// A global point or ray in the frame of a place.
  template <Repertoire R = Repertoire::any, class Figure>
  [[nodiscard]] TERCET_INLINE Figure local(const Place& place, Figure figure) const {
    if (R >= Repertoire::classic && place.nodes[1] != Node::none) {
      if (place.nodes[3] != Node::none) figure = nodes[place.nodes[3]].frame(figure);
      if (place.nodes[2] != Node::none) figure = nodes[place.nodes[2]].frame(figure);
      figure = nodes[place.nodes[1]].frame(figure);
    }
    return into<R>(nodes[place.nodes[0]].frame, figure);
  }

  /// A lower bound on the distance to any boundary, or `enough` if that is less.
  template <Repertoire R = Repertoire::any>
  [[nodiscard]] TERCET_INLINE float safety(const Place& place, Vec3d point, float enough) const {
    const Volume& volume = volume_at(place);
    const Vec3d p = local<R>(place, point);
    float nearest =
        lesser(enough, static_cast<float>(-solids.signed_distance<R>(volume.solid, p, enough)));
    if (volume.tree.count > 0) {
      const BlurredPoint blurred(p);
      walk(
          branches, volume.tree, [&](const Branch& box) { return blurred.gap_to(box) < nearest; },
          [&](uint32_t daughter) {
            const Placement& placed = placements[volume.daughters.first + daughter];
            const double distance =
                solids.signed_distance<R>(placed.solid, into<R>(placed.frame, p), nearest);
            nearest = lesser(nearest, static_cast<float>(distance));
            return nearest <= 0;
          });
    }
    return greater(nearest, 0.F);
  }

  /// The first boundary along a ray. Any distance beyond `reach` means only that none is in reach.
  template <Repertoire R = Repertoire::any>
  [[nodiscard]] TERCET_INLINE Boundary next_boundary(const Place& place, const Ray& global,
                                                     double reach) const {
    const Volume& volume = volume_at(place);
    const Ray ray = local<R>(place, global);
    Boundary next{solids.distance_to_leave<R>(volume.solid, ray), Boundary::own_surface};
    if (volume.tree.count == 0) return next;
    const BlurredPoint blurred(ray.origin);
    const Vec3f reciprocals = reciprocals_of(ray.direction);
    auto limit = static_cast<float>(lesser(reach, next.distance));
    walk(
        branches, volume.tree,
        [&](const Branch& box) { return blurred.sees(box, reciprocals, limit); },
        [&](uint32_t daughter) {
          const Placement& placed = placements[volume.daughters.first + daughter];
          const double distance =
              solids.distance_to_enter<R>(placed.solid, into<R>(placed.frame, ray));
          if (distance < next.distance) {
            next = {distance, daughter};
            limit = lesser(limit, static_cast<float>(distance));
          }
          return false;
        });
    return next;
  }

  /// The place of a point, searched from `place` outwards and then inwards. If `daughter` names
  /// one of its daughters the search starts there, which settles overlaps as Geant4 does.
  template <Repertoire R = Repertoire::any>
  [[nodiscard]] TERCET_INLINE Place locate(Place place, Vec3d point,
                                           uint32_t daughter = Boundary::own_surface) const {
    if (daughter != Boundary::own_surface) descend<R>(place, daughter);
    Vec3d p{};
    for (;; ascend<R>(place)) {
      if (place.outside()) return place;
      p = local<R>(place, point);
      if (solids.contains<R>(volume_at(place).solid, p)) break;
    }
    while (enter_daughter<R>(place, p)) {
    }
    return place;
  }

  template <Repertoire R = Repertoire::any>
  TERCET_INLINE void descend(Place& place, uint32_t daughter) const {
    auto& n = place.nodes;
    const Node& node = nodes[n[0]];
    if (R >= Repertoire::classic && node.opens_scene != 0) n = {n[0], n[0], n[1], n[2]};
    n[0] = node.first_child + daughter;
  }

  template <Repertoire R = Repertoire::any>
  TERCET_INLINE void ascend(Place& place) const {
    auto& n = place.nodes;
    n[0] = nodes[n[0]].parent;
    if (R >= Repertoire::classic && n[0] == Node::none) n = {n[1], n[2], n[3], Node::none};
  }

 private:
  template <Repertoire R, class Figure>
  TERCET_INLINE static Figure into(const Transform& frame, const Figure& figure) {
    return R == Repertoire::boxes ? frame.shifted(figure) : frame(figure);
  }

  /// Moves `place` and its local point `p` into the daughter that holds the point, if one does.
  /// Of several that overlap there it takes the last, as Geant4 does.
  template <Repertoire R>
  TERCET_INLINE bool enter_daughter(Place& place, Vec3d& p) const {
    const Volume& volume = volume_at(place);
    if (volume.tree.count == 0) return false;
    const Placement* daughters = placements + volume.daughters.first;
    const BlurredPoint blurred(p);
    uint32_t past_found = 0;
    const Slice candidates = volume.grid == DaughterGrid::none
                                 ? volume.tree
                                 : cells[grids[volume.grid].cell_of(p.as<float>())];
    walk(
        branches, candidates, [&](const Branch& box) { return blurred.gap_to(box) <= 0; },
        [&](uint32_t i) {
          if (i >= past_found &&
              solids.contains<R>(daughters[i].solid, into<R>(daughters[i].frame, p)))
            past_found = i + 1;
          return false;
        });
    if (past_found == 0) return false;
    descend<R>(place, past_found - 1);
    p = into<R>(daughters[past_found - 1].frame, p);
    return true;
  }
};

}  // namespace tercet::transport
