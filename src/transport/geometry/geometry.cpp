#include "transport/geometry/geometry.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"

namespace tercet::transport {

uint32_t Geometry::add_volume(const Solid& solid, uint32_t label,
                              std::span<const Daughter> daughters) {
  const Slice slice{static_cast<uint32_t>(placements_.size()),
                    static_cast<uint32_t>(daughters.size())};
  std::vector<Bounds> boxes;
  for (const auto& [volume, frame] : daughters) {
    placements_.push_back({frame, volumes_[volume].solid, volume});
    boxes.push_back(bounds_[volume].seen_from_outside(frame));
  }
  volumes_.push_back({solid.id, label, 0, slice, build_bounding_tree(boxes, branches_)});
  if (const auto grid = build_daughter_grid(volumes_.back().tree, branches_, cells_)) {
    volumes_.back().grid = static_cast<uint32_t>(grids_.size());
    grids_.push_back(*grid);
  }
  bounds_.push_back(solid.bounds);
  return static_cast<uint32_t>(volumes_.size() - 1);
}

void Geometry::assign_couples(std::span<const uint32_t> couple_of_label) {
  for (Volume& volume : volumes_) volume.couple = couple_of_label[volume.label];
}

std::span<const Placement> Geometry::daughters_of(const Volume& volume) const {
  return std::span(placements_).subspan(volume.daughters.first, volume.daughters.count);
}

void Geometry::close(std::size_t scene_size) { expand(choose_scenes(scene_size)); }

std::vector<bool> Geometry::choose_scenes(std::size_t scene_size) const {
  constexpr double max_nodes = 4 * max_placements;
  const std::size_t count = volumes_.size();
  std::vector<int> uses(count);
  for (const Placement& placed : placements_) ++uses[placed.volume];

  // Larger scenes nest less deeply, and take more nodes.
  for (;; scene_size *= 4) {
    std::vector<bool> is_scene(count);
    std::vector<double> nodes_below(count);
    std::vector<int> scenes_below(count);
    double total = 0;
    for (std::size_t v = 0; v < count; ++v) {
      for (const Placement& placed : daughters_of(volumes_[v])) {
        const uint32_t d = placed.volume;
        nodes_below[v] += 1 + (is_scene[d] ? 0 : nodes_below[d]);
        scenes_below[v] = std::max(scenes_below[v], scenes_below[d] + (is_scene[d] ? 1 : 0));
      }
      is_scene[v] = uses[v] > 1 && nodes_below[v] > static_cast<double>(scene_size);
      if (is_scene[v] || v == count - 1) total += nodes_below[v];
    }
    if (total > max_nodes) {
      throw InputError("the geometry's repeated volumes are nested too deeply to index");
    }
    if (scenes_below.back() < max_scene_depth) return is_scene;
  }
}

void Geometry::expand(const std::vector<bool>& is_scene) {
  std::vector<uint32_t> scene_start(volumes_.size(), Node::none);
  nodes_.assign(1, {static_cast<uint32_t>(volumes_.size() - 1), Node::none, 0, 0, {}});
  for (uint32_t at = 0; at < nodes_.size(); ++at) {
    const uint32_t volume = nodes_[at].volume;
    const bool scene = is_scene[volume];
    const auto next = static_cast<uint32_t>(nodes_.size());
    if (scene && scene_start[volume] == Node::none) scene_start[volume] = next;
    nodes_[at].opens_scene = scene ? 1 : 0;
    nodes_[at].first_child = scene ? scene_start[volume] : next;
    if (nodes_[at].first_child != next) continue;
    const Transform frame = scene ? Transform{} : nodes_[at].frame;
    for (const Placement& placed : daughters_of(volumes_[volume])) {
      nodes_.push_back({placed.volume, scene ? Node::none : at, 0, 0, frame.then(placed.frame)});
    }
  }
}

Navigator Geometry::navigator(Memory& memory) const {
  return {solids_.view(memory),    memory.share(volumes_), memory.share(placements_),
          memory.share(branches_), memory.share(nodes_),   memory.share(grids_),
          memory.share(cells_)};
}

Repertoire Geometry::repertoire() const {
  const auto all_up_to = [&](Shape last) {
    return std::ranges::all_of(volumes_, [&](const Volume& v) { return v.solid.shape <= last; });
  };
  if (!all_up_to(Shape::boolean) || solids_.has_rare_terms()) return Repertoire::any;
  if (std::ranges::any_of(nodes_, &Node::opens_scene) || !all_up_to(Shape::cone))
    return Repertoire::classic;
  const bool turned = std::ranges::any_of(
      placements_, [](const Placement& placed) { return placed.frame.rotates != 0; });
  return all_up_to(Shape::box) && !turned ? Repertoire::boxes : Repertoire::simple;
}

Bounds Geometry::detector_bounds() const {
  Bounds bounds;
  for (const Placement& placed : daughters_of(volumes_.back())) {
    bounds.include(bounds_[placed.volume].seen_from_outside(placed.frame));
  }
  return volumes_.back().daughters.count > 0 ? bounds : world_bounds();
}

}  // namespace tercet::transport
