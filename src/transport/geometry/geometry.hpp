#pragma once

#include <span>
#include <vector>

#include "transport/geometry/navigator.hpp"
#include "transport/geometry/solid_store.hpp"

namespace tercet::transport {

/// The most placements in a geometry, with each copy of a replica or division counted.
inline constexpr std::size_t max_placements = 4'000'000;

struct Daughter {
  uint32_t volume;
  Transform frame;
};

/// Owns a volume hierarchy. Add daughters before their mothers and the world last, then `close`.
class Geometry {
 public:
  SolidStore& solids() { return solids_; }
  uint32_t add_volume(const Solid& solid, uint32_t label, std::span<const Daughter> daughters);
  void assign_couples(std::span<const uint32_t> couple_of_label);

  /// Builds the nodes. A repeated subtree of more than `scene_size` nodes becomes a scene.
  void close(std::size_t scene_size = 1024);

  [[nodiscard]] Navigator navigator(Memory& memory) const;
  [[nodiscard]] Repertoire repertoire() const;
  [[nodiscard]] std::size_t volume_count() const { return volumes_.size(); }
  [[nodiscard]] std::size_t placement_count() const { return placements_.size(); }
  [[nodiscard]] const Bounds& world_bounds() const { return bounds_.back(); }
  /// Around the world's daughters, or the world if it has none.
  [[nodiscard]] Bounds detector_bounds() const;

 private:
  [[nodiscard]] std::span<const Placement> daughters_of(const Volume& volume) const;
  [[nodiscard]] std::vector<bool> choose_scenes(std::size_t scene_size) const;
  void expand(const std::vector<bool>& is_scene);

  SolidStore solids_;
  std::vector<Volume> volumes_;
  std::vector<Bounds> bounds_;
  std::vector<Placement> placements_;
  std::vector<Branch> branches_;
  std::vector<Node> nodes_;
  std::vector<DaughterGrid> grids_;
  std::vector<Slice> cells_;
};

}  // namespace tercet::transport
