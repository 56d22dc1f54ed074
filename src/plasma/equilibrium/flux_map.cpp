#include "plasma/equilibrium/flux_map.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/math.hpp"

namespace tercet::plasma {
namespace {

Spline tensor_spline(const EqdskFile& file) {
  const Spline by_height = Spline::through(file.height, file.rows, file.flux);
  const std::size_t count = by_height.knots().size();
  std::vector<double> turned(count * file.columns);
  for (std::size_t n = 0; n < turned.size(); ++n)
    turned[n] = by_height.coefficients()[n % count * file.columns + n / count];
  return Spline::through(file.major, file.columns, turned);
}

/// Ties are allowed, as an axis can lie midway between points, but not a plateau.
bool is_extreme(const EqdskFile& file, std::size_t row, std::size_t column) {
  int above = 0;
  int below = 0;
  const double own = file.flux[row * file.columns + column];
  for (std::size_t n = 0; n < 9; ++n) {
    const double other = file.flux[(row + n / 3 - 1) * file.columns + column + n % 3 - 1];
    above += other > own ? 1 : 0;
    below += other < own ? 1 : 0;
  }
  return above * below == 0 && above + below >= 5;
}

double distance(PlanePoint one, PlanePoint other) {
  return std::hypot(one.major - other.major, one.height - other.height);
}

}  // namespace

FluxMap::FluxMap(const EqdskFile& file)
    : heights_{file.height, file.rows - 1},
      by_major_(tensor_spline(file)),
      cell_(lesser(heights_.spacing(), by_major_.knots().spacing())),
      axis_(find_axis(file)),
      axis_flux_(at(axis_).value),
      span_(find_boundary_flux(file) - axis_flux_) {}

FluxMap::Flux FluxMap::at(PlanePoint point) const {
  const Knots::Basis r = by_major_.knots().at(point.major);
  const Knots::Basis z = heights_.at(point.height);
  Flux flux{};
  for (std::size_t k = 0; k < Knots::support; ++k) {
    const double value = by_major_.sum(r.first, r.value, z.first + k);
    const double slope = by_major_.sum(r.first, r.slope, z.first + k);
    flux.value += value * z.value[k];
    flux.r += slope * z.value[k];
    flux.z += value * z.slope[k];
    flux.rr += by_major_.sum(r.first, r.curvature, z.first + k) * z.value[k];
    flux.rz += slope * z.slope[k];
    flux.zz += value * z.curvature[k];
  }
  return flux;
}

// With half a cell to spare, for a boundary that touches the grid's edge.
bool FluxMap::holds(PlanePoint point) const {
  const auto within = [&](Range range, double x) {
    return abs(x - range.middle()) <= (range.width() + cell_) / 2;
  };
  return point.major > 0 && within(by_major_.knots().range, point.major) &&
         within(heights_.range, point.height);
}

std::optional<PlanePoint> FluxMap::extremum_near(PlanePoint point) const {
  for (int pass = 0; pass < 30 && holds(point); ++pass) {
    const Flux f = at(point);
    const double determinant = f.rr * f.zz - f.rz * f.rz;
    if (!(determinant > 0)) break;
    const PlanePoint last = point;
    point.major -= (f.zz * f.r - f.rz * f.z) / determinant;
    point.height -= (f.rr * f.z - f.rz * f.r) / determinant;
    if (distance(point, last) < 1e-7 * cell_) return point;
  }
  return std::nullopt;
}

// Coils on the grid make extrema too, so the one nearest to the best hint is taken.
PlanePoint FluxMap::find_axis(const EqdskFile& file) const {
  PlanePoint hint{};
  for (const PlanePoint& point : file.boundary) {
    hint.major += point.major / static_cast<double>(file.boundary.size());
    hint.height += point.height / static_cast<double>(file.boundary.size());
  }
  if (holds(file.axis)) hint = file.axis;
  if (!holds(hint)) hint = {file.major.middle(), file.height.middle()};
  std::optional<PlanePoint> best;
  for (std::size_t row = 1; row + 1 < file.rows; ++row) {
    for (std::size_t column = 1; column + 1 < file.columns; ++column) {
      if (!is_extreme(file, row, column)) continue;
      const auto found =
          extremum_near({file.major.low + static_cast<double>(column) * by_major_.knots().spacing(),
                         file.height.low + static_cast<double>(row) * heights_.spacing()});
      if (found && (!best || distance(*found, hint) < distance(*best, hint))) best = found;
    }
  }
  if (!best)
    throw InputError("found no magnetic axis, expected an extremum of psirz inside the grid");
  return *best;
}

/// The flux on the file's outline of the boundary, if that follows a surface.
std::optional<double> FluxMap::outline_flux(const EqdskFile& file) const {
  std::vector<double> values;
  for (const PlanePoint& point : file.boundary) {
    if (holds(point) && distance(point, axis_) > cell_) values.push_back(at(point).value);
  }
  if (values.size() < 8) return std::nullopt;
  std::ranges::sort(values);
  const double median = values[values.size() / 2];
  const double spread = values[values.size() * 3 / 4] - values[values.size() / 4];
  return spread < 0.02 * abs(median - axis_flux_) ? std::optional(median) : std::nullopt;
}

double FluxMap::find_boundary_flux(const EqdskFile& file) const {
  const double rise = at(axis_).rr;
  const std::optional<double> outline = outline_flux(file);
  for (const std::size_t inner : {0U, 1U}) {
    for (const auto& ends : file.flux_ends) {
      const double boundary = ends.at(1 - inner);
      const double span = boundary - axis_flux_;
      const double mismatch = outline ? boundary - *outline : ends.at(inner) - axis_flux_;
      if (span * rise > 0 && abs(mismatch) < 0.05 * abs(span)) return boundary;
    }
  }
  if (outline && (*outline - axis_flux_) * rise > 0) return *outline;
  throw InputError(fmt::format(
      "found simag = {:g} and sibry = {:g}, expected one of them near {:g}, which psirz has on its "
      "axis at R = {:.4g} m, Z = {:.4g} m, and the other {} it, or else an outline of the boundary",
      file.flux_ends[0][0], file.flux_ends[0][1], axis_flux_, axis_.major, axis_.height,
      rise > 0 ? "above" : "below"));
}

FluxMap::Ray FluxMap::ray(double angle, std::span<const double> levels) const {
  const double cosine = std::cos(angle);
  const double sine = std::sin(angle);
  const auto probe = [&](double distance) {
    const PlanePoint point{axis_.major + distance * cosine, axis_.height + distance * sine};
    const Flux f = at(point);
    return std::pair((f.value - axis_flux_) / span_,
                     Crossing{point, distance, (f.r * cosine + f.z * sine) / span_,
                              std::hypot(f.r, f.z) / abs(span_)});
  };
  // Newton's method, kept within the step that brackets the level.
  const auto cross = [&](double level, Range bracket) {
    auto [flux, crossing] = probe(bracket.middle());
    for (int pass = 0; pass < 50 && abs(flux - level) > 1e-13; ++pass) {
      (flux < level ? bracket.low : bracket.high) = crossing.distance;
      const double next = crossing.distance + (level - flux) / crossing.slope;
      std::tie(flux, crossing) = probe(bracket.holds(next) ? next : bracket.middle());
    }
    return crossing;
  };
  const double step =
      greater(cell_ / 4, 1e-4 * (heights_.range.width() + by_major_.knots().range.width()));
  Ray ray;
  double last = 0;
  for (int steps = 1; ray.crossings.size() < levels.size(); ++steps) {
    const auto [flux, ahead] = probe(steps * step);
    ray.left_grid = !holds(ahead.point);
    if (ray.left_grid || !(flux > last)) break;
    last = flux;
    for (const double level : levels.subspan(ray.crossings.size())) {
      if (level > flux) break;
      const Crossing crossing = cross(level, {ahead.distance - step, ahead.distance});
      if (!(crossing.slope > 0)) return ray;
      ray.crossings.push_back(crossing);
    }
  }
  return ray;
}

}  // namespace tercet::plasma
