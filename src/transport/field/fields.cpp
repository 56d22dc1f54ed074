#include "transport/field/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "core/random.hpp"

namespace tercet::transport {
namespace {

constexpr std::size_t probe_count = 100'000;
/// FP32 could not place a point within the cells of a longer axis.
constexpr uint32_t longest_to_double = 1U << 15U;

struct Probe {
  Vec3d position, tesla;
};

Vec3d finite(const FieldFunction& field, Vec3d p) {
  const Vec3d tesla = field(p);
  if (norm(tesla) < 1e30) return tesla;
  throw InputError(fmt::format("the field is not finite at ({:g}, {:g}, {:g}) mm", p.x, p.y, p.z));
}

/// A magnet is small in its hall, so a third crowd towards the centre and a third are in the parts.
std::vector<Probe> probe(const FieldFunction& field, const Bounds& whole,
                         std::span<const Bounds> parts) {
  Random random(0, 0);
  std::vector<Probe> probes;
  for (std::size_t i = 0; i < probe_count; ++i) {
    const Bounds& box = i % 3 == 0 && !parts.empty() ? parts[i / 3 % parts.size()] : whole;
    const double scale = i % 3 == 1 ? std::pow(100.0, -random.uniform()) : 1;
    const auto along = [&](int axis) { return (random.uniform() - 0.5) * box.size()[axis]; };
    const Vec3d position = box.centre() + scale * Vec3d{along(0), along(1), along(2)};
    probes.push_back({position, finite(field, position)});
  }
  // Beams run along the axes, and their magnets can be very small.
  for (std::size_t i = 0; i < probe_count / 4; ++i) {
    const auto along = [&](int axis) {
      const double scale = std::cmp_equal(axis, i % 3) ? 1 : 1e-6;
      return clamped(scale * mix<double>(whole.low[axis], whole.high[axis], random.uniform()),
                     whole.low[axis], whole.high[axis]);
    };
    const Vec3d position{along(0), along(1), along(2)};
    probes.push_back({position, finite(field, position)});
  }
  return probes;
}

/// The box around the points with a field. It probes ever more densely there, and adds those
/// probes to the others, until the box is known to a few percent.
Bounds find_support(const FieldFunction& field, const Bounds& whole, std::vector<Probe>& probes) {
  Bounds searched = whole;
  for (int round = 0;; ++round) {
    Bounds found;
    for (const auto& [position, tesla] : probes) {
      if (norm(tesla) > 0) found.include(position);
    }
    const auto around = [&](Vec3d margin) {
      return Bounds{found.low - margin, found.high + margin}.common(whole);
    };
    const Bounds wider = around(0.25 * found.size() + 0.05 * searched.size());
    const auto settled = [&](int axis) {
      return std::abs(wider.size()[axis] / searched.size()[axis] - 1) < 0.1;
    };
    if (round == 12 || (settled(0) && settled(1) && settled(2))) return around(0.02 * wider.size());
    searched = wider;
    const std::vector<Probe> more = probe(field, searched, {});
    probes.insert(probes.end(), more.begin(), more.end());
  }
}

bool is_axial(const FieldFunction& field, const std::vector<Probe>& probes, double allowed) {
  return std::ranges::all_of(probes, [&](const Probe& at) {
    const double r = std::hypot(at.position.x, at.position.y);
    const double c = at.position.x / r;
    const double s = at.position.y / r;
    const Vec3d b = finite(field, {r, 0, at.position.z});
    return norm(Vec3d{b.x * c - b.y * s, b.x * s + b.y * c, b.z} - at.tesla) <= allowed;
  });
}

void fill(FieldMap& map, const FieldFunction& field) {
  map.points.resize(std::size_t{map.size.x} * map.size.y * map.size.z);
  for (std::size_t i = 0; i < map.points.size(); ++i)
    map.points[i] = {finite(field, map.position_of(i)).as<float>()};
}

void compare(SampledField& sampled, const std::vector<Probe>& probes) {
  HostMemory memory;
  const FieldGrid grid = sampled.map.grid(memory);
  sampled.largest_error = 0;
  double squares = 0;
  for (const auto& [position, tesla] : probes) {
    const double error = norm(grid.at(position.as<float>()).as<double>() - tesla);
    squares += square(error);
    if (error <= sampled.largest_error) continue;
    sampled.largest_error = error;
    sampled.worst_position = position;
  }
  sampled.rms_error = std::sqrt(squares / static_cast<double>(probes.size()));
}

/// The axis along which straight lines between the points follow the field worst, or else the
/// coarsest.
int roughest_axis(const FieldMap& map, const FieldFunction& field,
                  const std::vector<Probe>& probes) {
  const bool axial = map.kind == GridKind::cylindrical;
  std::array<std::pair<double, double>, 3> ranks{};
  for (int axis = 0; axis < 3; axis += axial ? 2 : 1) {
    if (map.size[axis] > longest_to_double) continue;
    auto& [roughness, spacing] = ranks.at(static_cast<std::size_t>(axis));
    spacing = map.extent.size()[axis] / (map.size[axis] - 1);
    const Vec3d unit{axis == 0 ? 1. : 0., axis == 1 ? 1. : 0., axis == 2 ? 1. : 0.};
    for (std::size_t i = 0; i < probes.size(); i += 5) {
      Vec3d p = probes[i].position;
      if (axial) p = {std::hypot(p.x, p.y), 0, p.z};
      const double past = std::fmod(p[axis] - map.extent.low[axis], spacing);
      const Vec3d low = field(p - past * unit);
      const Vec3d miss =
          low + past / spacing * (field(p + (spacing - past) * unit) - low) - field(p);
      roughness += dot(miss, miss);
    }
  }
  return static_cast<int>(std::ranges::max_element(ranks) - ranks.begin());
}

}  // namespace

Vec3d FieldMap::position_of(std::size_t point) const {
  const auto along = [&](int axis, std::size_t index) {
    const double share = static_cast<double>(index) / std::max(size[axis] - 1, 1U);
    return mix(extent.low[axis], extent.high[axis], share);
  };
  return {along(0, point / size.z / size.y), along(1, point / size.z % size.y),
          along(2, point % size.z)};
}

FieldGrid FieldMap::grid(Memory& memory) const {
  if (points.empty()) return {};
  const auto density = [&](int axis) {
    return size[axis] > 1 ? static_cast<float>((size[axis] - 1) / extent.size()[axis]) : 1e-30F;
  };
  const Vec3f cells_per_mm{density(0), density(1), density(2)};
  // A leg looks at the field half-way too. It must miss neither a cell nor a coarse map's corner.
  float stride = 2 / largest_of(cells_per_mm);
  for (int axis = 0; axis < 3; ++axis) {
    if (size[axis] > 1) stride = std::min(stride, static_cast<float>(extent.size()[axis] / 32));
  }
  return {kind, extent.low.as<float>(), cells_per_mm, size, stride, memory.share(points)};
}

FieldsView Fields::view(Memory& memory) const {
  std::vector<FieldGrid> grids;
  grids.reserve(maps.size());
  for (const FieldMap& map : maps) grids.push_back(map.grid(memory));
  auto* shared = memory.allocate<FieldGrid>(grids.size());
  memory.copy(shared, grids.data(), grids.size());
  return {shared, map_of_label.empty() ? nullptr : memory.share(map_of_label)};
}

SampledField sample_field(const FieldFunction& field, const Bounds& box,
                          std::span<const Bounds> parts, double tolerance,
                          std::size_t most_points) {
  std::vector<Probe> probes = probe(field, box, parts);
  SampledField sampled;
  sampled.uniform = std::ranges::all_of(
      probes, [&](const Probe& at) { return norm(at.tesla - probes[0].tesla) == 0; });
  const Bounds support = sampled.uniform ? box : find_support(field, box, probes);
  const Probe peak = std::ranges::max(probes, {}, [](const Probe& at) { return norm(at.tesla); });
  sampled.peak = norm(peak.tesla);
  sampled.peak_position = peak.position;
  const double allowed = tolerance * sampled.peak;

  FieldMap& map = sampled.map;
  map.extent = support;
  map.size = {2, 2, 2};
  if (!sampled.uniform && is_axial(field, probes, allowed / 10)) {
    double radius = 0;
    for (const Vec3d corner : support.corners())
      radius = std::max(radius, std::hypot(corner.x, corner.y));
    map = {GridKind::cylindrical, {{0, 0, support.low.z}, {radius, 0, support.high.z}}, {2, 1, 2}};
  }
  for (;;) {
    fill(map, field);
    compare(sampled, probes);
    if (sampled.largest_error <= allowed) return sampled;
    // Two doublings for each filling, which is where the time goes.
    std::size_t count = map.points.size();
    for (int doubling = 0; doubling < 2 && 2 * count <= most_points; ++doubling) {
      const int axis = roughest_axis(map, field, probes);
      uint32_t& points =
          *std::array{&map.size.x, &map.size.y, &map.size.z}.at(static_cast<std::size_t>(axis));
      if (points > longest_to_double) break;
      count = count / points * (2 * points - 1);
      points = 2 * points - 1;
    }
    if (count == map.points.size()) return sampled;
  }
}

}  // namespace tercet::transport
