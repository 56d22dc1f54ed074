#include "plasma/equilibrium/eqdsk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/errors.hpp"
#include "core/math.hpp"
#include "plasma/equilibrium/flux_map.hpp"
#include "plasma/grid.hpp"

namespace tercet::plasma {
namespace {

/// Of psi_N. At a separatrix q is infinite, and the straight-field-line angle is of no use.
constexpr double last_level = 0.98;
constexpr double permeability = 4e-7 * pi;

/// Of an array at even steps of psi_N, by the cubic through the four nearest points. The last is
/// left out, since q there may be anything.
double interpolated(const std::vector<double>& values, double level) {
  const double place = level * static_cast<double>(values.size() - 1);
  const std::size_t first =
      std::min(static_cast<std::size_t>(greater(place - 1, 0.)), values.size() - 5);
  double sum = 0;
  for (int k = 0; k < 4; ++k)
    sum += lagrange_weight(place - static_cast<double>(first), k, 4) * values[first + size_of(k)];
  return sum;
}

/// Some fixed-boundary codes write one number, usually zero, for all of psi outside the plasma. A
/// spline would ring at that jump, so the boundary's flux takes its place.
EqdskFile without_filler(EqdskFile file) {
  const double filler = file.flux.front();
  std::vector<double*> outside;
  std::vector<double> rim;
  for (std::size_t row = 0; row < file.rows; ++row) {
    const std::span values(&file.flux[row * file.columns], file.columns);
    const auto walk_inwards = [&](auto&& from_one_end) {
      for (double& value : from_one_end) {
        if (value != filler) {
          rim.push_back(value);
          break;
        }
        outside.push_back(&value);
      }
    };
    walk_inwards(values);
    walk_inwards(values | std::views::reverse);
  }
  if (rim.empty() || outside.size() < file.flux.size() / 20) return file;
  std::ranges::sort(rim);
  const double median = rim[rim.size() / 2];
  for (auto [boundary, axis] : file.flux_ends) {
    if (abs(axis - median) < abs(boundary - median)) std::swap(boundary, axis);
    const double span = abs(boundary - axis);
    if (!(abs(boundary - median) < span / 4)) continue;
    if (abs(filler - median) < span / 10) break;  // it is flat already
    for (double* value : outside) *value = boundary;
    break;
  }
  return file;
}

/// R where a surface passes the height of the axis, at the angle 0 or pi.
double end_of(const FluxMap& map, double level, double angle) {
  constexpr double last_clean = 0.9;
  const FluxMap::Ray own = map.ray(angle, std::array{level});
  if (level <= last_clean && !own.crossings.empty()) return own.crossings.front().point.major;
  const FluxMap::Ray ray = map.ray(angle, std::array{0.7, 0.8, last_clean, 0.98, 1.05});
  if (ray.crossings.size() < 4) {
    throw InputError(fmt::format(
        "the surfaces are open: on the {} side of the axis, {} before the boundary's flux of {:g}",
        angle > 0 ? "inner" : "outer", ray.left_grid ? "the grid ends" : "psi turns back",
        map.boundary_flux()));
  }
  if (!own.crossings.empty() && (ray.crossings.size() == 5 || ray.left_grid))
    return own.crossings.front().point.major;
  // A fixed-boundary code may leave psi flat outside. The spline rounds that corner off, so the
  // surfaces near it are extrapolated.
  double major = 0;
  for (int k = 0; k < 3; ++k)
    major += lagrange_weight((level - 0.7) / 0.1, k, 3) * at(ray.crossings, k).point.major;
  return major;
}

Range width_of(const FluxMap& map, double level) {
  return {end_of(map, level, pi), end_of(map, level, 0)};
}

double level_at_half_width(const FluxMap& map, double half_width) {
  Range bracket{0, 1};
  for (int pass = 0; pass < 44; ++pass) {
    const double level = bracket.middle();
    (width_of(map, level).width() < 2 * half_width ? bracket.low : bracket.high) = level;
  }
  return bracket.middle();
}

/// One surface in SI units, if the file's psi is per radian.
struct Loop {
  double level;
  Contour contour;
  double enclosed_current = 0;
};

class Tracer {
 public:
  Tracer(const EqdskFile& file, IonDrift drift)
      : file_(file), map_(file), flip_(drift == IonDrift::up ? -1 : 1) {
    const auto [least, most] = std::ranges::minmax(file.current_function);
    if (!(least * most > 0)) {
      throw InputError(fmt::format(
          "found fpol from {:g} to {:g}, expected a toroidal field of one sign", least, most));
    }
    a_ = width_of(map_, 1).width() / 2;
    middle_level_ = level_at_half_width(map_, a_ / 2);
    trace();
  }

  [[nodiscard]] FluxSurfaces surfaces() const {
    Provenance facts = provenance();
    FluxSurfaces::Tracing tracing{.axis = normalised(map_.axis()), .obstacle = obstacle_};
    for (const Loop& loop : loops_) {
      Contour contour = loop.contour;
      contour.q *= facts.is_per_radian ? 1 : 2 * pi;
      contour.current /= facts.field * a_;
      for (Contour::Point& point : contour.points) point = {normalised(point), point.weight};
      tracing.contours.push_back(std::move(contour));
    }
    return FluxSurfaces(tracing, std::move(facts));
  }

 private:
  [[nodiscard]] PlanePoint normalised(PlanePoint point) const {
    return {point.major / a_, flip_ * point.height / a_};
  }

  void trace() {
    constexpr int wanted = FluxSurfaces::Tracing::wanted;
    std::vector<double> levels;
    for (int i = 1; i <= wanted; ++i) levels.push_back(last_level * square(1.0 * i / wanted));
    obstacle_ = fmt::format("the map ends at psi_N = {}", last_level);
    std::vector<FluxMap::Ray> rays;
    for (int k = 0; k < Contour::angles; ++k) {
      rays.push_back(map_.ray(flip_ * 2 * pi * k / Contour::angles, levels));
      const std::size_t reached = rays.back().crossings.size();
      if (reached == levels.size()) continue;
      obstacle_ = fmt::format(
          "the surface psi_N = {:.3g} {}", levels[reached],
          rays.back().left_grid ? "leaves the grid" : "is open, or not star-shaped about the axis");
      levels.resize(reached);
    }
    for (std::size_t i = 0; i < levels.size(); ++i) loops_.push_back(loop_of(rays, i, levels[i]));
  }

  /// q = F <d/(R d psi/dd)> over the rays' angle, and mu0 I is the circulation of B.
  [[nodiscard]] Loop loop_of(const std::vector<FluxMap::Ray>& rays, std::size_t i,
                             double level) const {
    const double span = abs(map_.boundary_flux() - map_.axis_flux());
    const double width =
        rays.front().crossings[i].distance + rays[rays.size() / 2].crossings[i].distance;
    Loop loop{level, {width / (2 * a_), 0, abs(interpolated(file_.current_function, level))}};
    for (const FluxMap::Ray& ray : rays) {
      const FluxMap::Crossing& crossing = ray.crossings[i];
      const double weight =
          crossing.distance / (crossing.point.major * crossing.slope * Contour::angles);
      loop.contour.points.push_back({crossing.point, weight});
      loop.contour.q += loop.contour.current * weight / span;
      loop.enclosed_current += 2 * pi * span * square(crossing.gradient) * weight / permeability;
    }
    return loop;
  }

  /// psi in Wb makes q 2 pi too small and the current 2 pi too large.
  [[nodiscard]] bool is_per_radian() const {
    if (loops_.empty()) return true;
    const Loop& inner = loops_[loops_.size() * 2 / 3];
    for (const double ratio : {interpolated(file_.q, inner.level) / inner.contour.q,
                               loops_.back().enclosed_current / file_.current}) {
      if (abs(log(abs(ratio))) < 0.4) return true;
      if (abs(log(abs(ratio) / (2 * pi))) < 0.4) return false;
    }
    return true;
  }

  [[nodiscard]] std::vector<Label> labels() const {
    std::vector<Label> labels{{0, 0, 0}};
    if (loops_.size() < 2) return labels;
    double q = loops_.front().contour.q;
    double slope = 0;
    for (const Loop& loop : loops_) {
      const Label last = labels.back();
      const double step = loop.level - last.poloidal_flux;
      labels.push_back(
          {loop.contour.x, loop.level, last.toroidal_flux + step * (q + loop.contour.q) / 2});
      slope = (loop.contour.q - q) / step;
      q = loop.contour.q;
    }
    // The rest is as if q rose as -ln(1 - psi_N), which it does at a separatrix.
    const double rest = 1 - labels.back().poloidal_flux;
    const double whole = labels.back().toroidal_flux + rest * (q + slope * rest);
    for (Label& label : labels) label.toroidal_flux /= whole;
    labels.push_back({1, 1, 1});
    return labels;
  }

  [[nodiscard]] Provenance provenance() const {
    const double major_radius = width_of(map_, middle_level_).middle();
    Provenance facts{.axis = map_.axis(),
                     .stated_axis = file_.axis,
                     .minor_radius = a_,
                     .major_radius = major_radius,
                     .field = abs(file_.current_function.back()) / major_radius,
                     .axis_flux = map_.axis_flux(),
                     .boundary_flux = map_.boundary_flux(),
                     .is_per_radian = is_per_radian(),
                     .stated_current = file_.current,
                     .stated_field = file_.field,
                     .edge_current_function = file_.current_function.back(),
                     .labels = labels()};
    const auto x_at = [&](double level) { return width_of(map_, level).width() / (2 * a_); };
    const Range around{0.98 * middle_level_, 1.02 * middle_level_};
    facts.beta_prime =
        2 * permeability / square(facts.field) *
        (interpolated(file_.pressure, around.high) - interpolated(file_.pressure, around.low)) /
        (x_at(around.high) - x_at(around.low));
    for (int k = 1; k < 20 && !loops_.empty() && k / 20.0 <= loops_.back().level; ++k) {
      const double stated = interpolated(file_.q, k / 20.0);
      facts.safety_factors.push_back(
          {k / 20.0, x_at(k / 20.0), stated != 0 ? stated : std::nan("")});
    }
    return facts;
  }

  const EqdskFile& file_;
  FluxMap map_;
  double flip_;
  double a_ = 0, middle_level_ = 0;
  std::vector<Loop> loops_;
  std::string obstacle_;
};

}  // namespace

FluxSurfaces eqdsk_surfaces(const EqdskFile& file, IonDrift drift) {
  return Tracer(without_filler(file), drift).surfaces();
}

}  // namespace tercet::plasma
