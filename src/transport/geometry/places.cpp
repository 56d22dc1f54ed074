#include "transport/geometry/places.hpp"

#include <algorithm>
#include <span>

namespace tercet::transport {

std::vector<uint32_t> path_to(const Navigator& navigator, Place place) {
  std::vector<uint32_t> path;
  while (!place.is(Place::world())) {
    const uint32_t node = place.nodes[0];
    navigator.ascend(place);
    path.push_back(navigator.volume_at(place).daughters.first + node -
                   navigator.nodes[place.nodes[0]].first_child);
  }
  std::ranges::reverse(path);
  return path;
}

PlaceNumbers number_places(const Navigator& navigator) {
  const auto daughters_of = [&](uint32_t volume) {
    const Slice daughters = navigator.volumes[volume].daughters;
    return std::span(navigator.placements + daughters.first, daughters.count);
  };
  // Daughters come before their mothers, and the world is last.
  std::vector<uint64_t> within(navigator.nodes[0].volume + std::size_t{1}, 1);
  std::vector<double> roughly(within.size(), 1);
  for (uint32_t volume = 0; volume < within.size(); ++volume) {
    for (const Placement& placed : daughters_of(volume)) {
      within[volume] += within[placed.volume];
      roughly[volume] += roughly[placed.volume];
    }
  }

  PlaceNumbers numbers{{0}, roughly.back()};
  for (std::size_t at = 0; at < numbers.of_node.size(); ++at) {
    const Node& node = navigator.nodes[at];
    if (node.first_child != numbers.of_node.size()) continue;
    uint64_t next = 1 + (node.opens_scene != 0 ? 0 : numbers.of_node[at]);
    for (const Placement& placed : daughters_of(node.volume)) {
      numbers.of_node.push_back(next);
      next += within[placed.volume];
    }
  }
  return numbers;
}

}  // namespace tercet::transport
