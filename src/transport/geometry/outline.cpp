#include "transport/geometry/outline.hpp"

#include <algorithm>
#include <iterator>
#include <set>

namespace tercet::transport {

std::vector<Edge> edges_of(const std::vector<Corner>& outline) {
  std::vector<Edge> edges;
  Corner last = outline.back();
  for (const Corner& corner : outline) {
    const Edge edge{last.r, last.z, corner.r - last.r, corner.z - last.z};
    if ((last.r > 0 || corner.r > 0) && (edge.dr != 0 || edge.dz != 0)) edges.push_back(edge);
    last = corner;
  }
  return edges;
}

std::vector<Section> sections_of(const std::vector<Corner>& outline) {
  std::set<double> planes;
  for (const Corner& corner : outline) planes.insert(corner.z);
  std::vector<Section> sections;
  for (auto plane = std::next(planes.begin()); plane != planes.end(); ++plane) {
    const double low = *std::prev(plane);
    const double high = *plane;
    // The radii of each side that spans these planes. Outwards, they enter and leave by turns.
    std::vector<std::pair<double, double>> sides;
    Corner last = outline.back();
    for (const Corner& corner : outline) {
      const auto radius = [&](double z) {
        return std::lerp(last.r, corner.r, (z - last.z) / (corner.z - last.z));
      };
      if (lesser(last.z, corner.z) <= low && high <= greater(last.z, corner.z)) {
        sides.emplace_back(radius(low), radius(high));
      }
      last = corner;
    }
    std::ranges::sort(sides, {}, [](const auto& side) { return side.first + side.second; });
    for (std::size_t i = 1; i < sides.size(); i += 2) {
      sections.push_back(Section::between({low, sides[i - 1].first, sides[i].first},
                                          {high, sides[i - 1].second, sides[i].second}));
    }
  }
  return sections;
}

}  // namespace tercet::transport
