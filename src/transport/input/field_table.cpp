#include "transport/input/field_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "core/errors.hpp"
#include "core/io/room.hpp"
#include "core/io/text_reader.hpp"
#include "transport/input/field_columns.hpp"

namespace tercet::transport {
namespace {

/// FP32 could not place a point within the cells of a longer axis.
constexpr uint32_t most_along_axis = 1U << 16U;
/// How far a printed coordinate may be from the grid, in spacings.
constexpr double tolerance = 0.01;

struct NumberedRow : FieldRow {
  uint64_t line;
};

char axis_name(const FieldMap& map, int axis) {
  return (map.kind == GridKind::cartesian ? "xyz" : "r z")[axis];
}

/// Counting rows is far quicker than reading them. One takes eight bytes at least.
void check_size(TextReader& lines) {
  // The row, its place in the order with room to sort that, and its point.
  constexpr double bytes_per_row = sizeof(NumberedRow) + 32 + sizeof(FieldPoint);
  const auto lack_for = [](std::uintmax_t rows) {
    return lack_of_room(bytes_per_row * static_cast<double>(rows));
  };
  if (lines.size() < 8 * max_field_points && !lack_for(lines.size() / 8)) return;
  std::size_t rows = 0;
  while (const auto line = lines.next()) {
    if (FieldColumns::has_content(*line) && ++rows > max_field_points + 1)
      lines.refuse(0, fmt::format("a field map may have {} points at most", max_field_points));
  }
  if (const auto lack = lack_for(rows))
    lines.refuse(0, fmt::format("found {} rows, {}", rows, *lack));
  lines.rewind();
}

/// Finds the grid on which the rows lie, and puts each in its place.
class GridFitter {
 public:
  GridFitter(const TextReader& file, const std::deque<NumberedRow>& rows, GridKind kind)
      : file_(&file), rows_(&rows), map_{kind} {
    const Axis x = axis_along(0);
    const Axis y = kind == GridKind::cartesian ? axis_along(1) : Axis{0, 0, 1};
    const Axis z = axis_along(2);
    map_.extent = {{x.low, y.low, z.low}, {x.high, y.high, z.high}};
    map_.size = {x.points, y.points, z.points};
  }

  FieldMap fill() && {
    std::vector<std::pair<std::size_t, const NumberedRow*>> order;
    order.reserve(rows_->size());
    for (const NumberedRow& row : *rows_)
      order.emplace_back(
          (index(row, 0) * map_.size.y + index(row, 1)) * map_.size.z + index(row, 2), &row);
    std::ranges::stable_sort(order, {}, [](const auto& entry) { return entry.first; });
    map_.points.reserve(order.size());
    for (const auto& [point, row] : order) {
      const std::size_t wanted = map_.points.size();
      if (point > wanted) break;
      if (point < wanted) {
        file_->refuse(row->line, fmt::format("the point {} is on line {} too", text_of(point),
                                             order[point].second->line));
      }
      map_.points.push_back({row->tesla});
    }
    const std::size_t count = std::size_t{map_.size.x} * map_.size.y * map_.size.z;
    if (map_.points.size() == count) return std::move(map_);
    file_->refuse(0, fmt::format("found {} rows for a grid of {} points; the point {} is missing",
                                 rows_->size(), count, text_of(map_.points.size())));
  }

 private:
  struct Axis {
    double low, high;
    uint32_t points;
  };

  [[nodiscard]] std::string text_of(std::size_t point) const {
    const Vec3d p = map_.position_of(point);
    return map_.kind == GridKind::cartesian
               ? fmt::format("x, y, z = {:g}, {:g}, {:g} mm", p.x, p.y, p.z)
               : fmt::format("r, z = {:g}, {:g} mm", p.x, p.z);
  }

  [[nodiscard]] Axis axis_along(int axis) const {
    std::vector<float> values;
    for (const NumberedRow& row : *rows_) {
      if (values.empty() || values.back() != row.position[axis])
        values.push_back(row.position[axis]);
    }
    std::ranges::sort(values);
    float widest = 0;
    for (std::size_t i = 1; i < values.size(); ++i)
      widest = std::max(widest, values[i] - values[i - 1]);
    uint32_t points = 1;
    for (std::size_t i = 1; i < values.size(); ++i)
      points += values[i] - values[i - 1] > std::max(2 * tolerance * widest, 1e-9) ? 1U : 0U;
    if (points >= 2 && points <= most_along_axis) return {values.front(), values.back(), points};
    file_->refuse(0, fmt::format("found {} different value{} of {}, expected 2 to {}", points,
                                 points == 1 ? "" : "s", axis_name(map_, axis), most_along_axis));
  }

  [[nodiscard]] std::size_t index(const NumberedRow& row, int axis) const {
    if (map_.size[axis] == 1) return 0;
    const double low = map_.extent.low[axis];
    const double place =
        (row.position[axis] - low) / map_.extent.size()[axis] * (map_.size[axis] - 1);
    if (std::abs(place - std::round(place)) <= tolerance)
      return static_cast<std::size_t>(std::lround(place));
    file_->refuse(row.line, fmt::format("{} = {:g} mm is off the grid: its {} values from "
                                        "{:g} to {:g} mm are not evenly spaced",
                                        axis_name(map_, axis), row.position[axis], map_.size[axis],
                                        low, map_.extent.high[axis]));
  }

  const TextReader* file_;
  const std::deque<NumberedRow>* rows_;
  FieldMap map_;
};

}  // namespace

FieldMap read_field_map(const std::filesystem::path& file) {
  TextReader lines(file);
  check_size(lines);
  FieldColumns columns;
  std::deque<NumberedRow> rows;
  while (const auto line = lines.next()) {
    try {
      if (const auto row = columns.read(*line)) rows.push_back({*row, lines.line_number()});
    } catch (const InputError& error) {
      lines.fail(error.what());
    }
  }
  if (rows.empty()) lines.refuse(0, "found no rows of numbers, expected a field map");
  return GridFitter(lines, rows, columns.kind()).fill();
}

std::string describe(const FieldMap& map) {
  std::string text;
  for (int axis = 0; axis < 3; ++axis) {
    if (map.size[axis] == 1) continue;
    text += fmt::format("{} values of {} from {:g} to {:g} mm, ", map.size[axis],
                        axis_name(map, axis), map.extent.low[axis], map.extent.high[axis]);
  }
  float peak = 0;
  for (const FieldPoint& point : map.points) peak = std::max(peak, norm(point.tesla));
  return text + fmt::format("up to {:.4g} T", peak);
}

}  // namespace tercet::transport
