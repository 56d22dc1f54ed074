#include "plasma/equilibrium/surfaces.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/math.hpp"
#include "plasma/complex.hpp"

namespace tercet::plasma {
namespace {

constexpr std::size_t harmonics = 64;
constexpr int probes = 96;
constexpr double least_edge = 0.55;
/// How far a field line may be from straight, as a share of its pitch.
constexpr double most_unevenness = 0.05;

/// The integral of the weights from the first point, to fourth order, scaled to end at 2 pi.
std::vector<double> straight_angles(const std::vector<Contour::Point>& points) {
  const std::size_t count = points.size();
  const auto weight = [&](std::size_t k) { return points[k % count].weight; };
  std::vector<double> angles{0};
  for (std::size_t k = count; k < 2 * count; ++k) {
    angles.push_back(angles.back() + 13 * (weight(k) + weight(k + 1)) - weight(k - 1) -
                     weight(k + 2));
  }
  const double scale = 2 * pi / angles.back();
  for (double& angle : angles) angle *= scale;
  return angles;
}

/// For each harmonic, the cosine and sine parts of R and then of Z.
void append_harmonics(const Contour& contour, PlanePoint axis, std::vector<double>& rows) {
  const std::vector<double> angles = straight_angles(contour.points);
  double total = 0;
  for (const Contour::Point& point : contour.points) total += point.weight;
  std::array<double, 4 * harmonics> row{};
  for (std::size_t k = 0; k < contour.points.size(); ++k) {
    const Contour::Point& point = contour.points[k];
    const Complex turn = phase(angles[k]);
    Complex wave{2 * point.weight / (total * contour.x), 0};
    for (std::size_t m = 0; m < harmonics; ++m, wave = wave * turn) {
      row[4 * m] += (point.major - axis.major) * wave.re;
      row[4 * m + 1] += (point.major - axis.major) * wave.im;
      row[4 * m + 2] += (point.height - axis.height) * wave.re;
      row[4 * m + 3] += (point.height - axis.height) * wave.im;
    }
  }
  row[0] /= 2;
  row[2] /= 2;
  rows.insert(rows.end(), row.begin(), row.end());
}

/// Three surfaces to an interval, which smooths what the grid of a file leaves in them.
Spline fitted(const std::vector<double>& x, const std::vector<double>& rows) {
  const Knots knots{{0, x.back()}, x.size() / 3};
  return {knots, x, rows, {4, 0.1 * knots.spacing()}};
}

}  // namespace

FluxSurfaces::FluxSurfaces(const Tracing& tracing, std::optional<Provenance> provenance)
    : axis_(tracing.axis),
      edge_(tracing.contours.size() < 12 ? 0 : tracing.contours.back().x),
      obstacle_(tracing.obstacle),
      provenance_(std::move(provenance)) {
  require_middle();
  std::vector<double> x;
  std::vector<double> shapes;
  std::vector<double> functions;
  for (const Contour& contour : tracing.contours) {
    x.push_back(contour.x);
    append_harmonics(contour, axis_, shapes);
    functions.insert(functions.end(), {contour.q, contour.current});
  }
  harmonics_ = fitted(x, shapes);
  functions_ = fitted(x, functions);

  std::vector<double> fields;
  double last_good = 0;
  for (const double surface : x) {
    const auto [least, mean, most] = evenness(surface);
    if (least > 0 && most - least < 2 * most_unevenness * mean) {
      last_good = surface;
    } else if (surface > 0.05 && edge_ == x.back()) {
      edge_ = last_good;
      obstacle_ = least > 0 ? "the surfaces are too sharp or rough for a smooth map"
                            : "the Jacobian is not positive";
      require_middle();
    }
    // From the map itself, so that root_g = q psi' R^2/F holds on average whatever the fit did.
    const double slope = current(surface) * mean;
    fields.insert(fields.end(),
                  {slope / surface, find_strongest_field(surface, slope / q(surface))});
  }
  fields_ = fitted(x, fields);

  constexpr double step = 0.005;
  reach_ = edge_;
  while (reach_ < edge_ + 0.5 && evenness(reach_ + step).least > 0) reach_ += step;
}

void FluxSurfaces::require_middle() const {
  if (edge_ >= least_edge) return;
  throw InputError(
      fmt::format("the surfaces cannot be mapped past r/a = {:.2f}, since {}; "
                  "expected them to reach {}",
                  edge_, obstacle_, least_edge));
}

Mapped FluxSurfaces::at(double x, double theta) const {
  const Knots::Basis basis = harmonics_.knots().at(x);
  const Complex turn = phase(theta);
  // The value and its two derivatives, of R and then of Z.
  std::array<std::array<double, 3>, 2> sums{};
  Complex wave{1, 0};
  for (std::size_t m = 0; m < harmonics; ++m, wave = wave * turn) {
    for (std::size_t part = 0; part < 2; ++part) {
      const std::size_t column = 4 * m + 2 * part;
      const double cosine = harmonics_.sum(basis.first, basis.value, column);
      const double sine = harmonics_.sum(basis.first, basis.value, column + 1);
      sums[part][0] += cosine * wave.re + sine * wave.im;
      sums[part][1] += harmonics_.sum(basis.first, basis.slope, column) * wave.re +
                       harmonics_.sum(basis.first, basis.slope, column + 1) * wave.im;
      sums[part][2] += static_cast<double>(m) * (sine * wave.re - cosine * wave.im);
    }
  }
  const auto& [major, height] = sums;
  return {axis_.major + x * major[0],   major[0] + x * major[1],   x * major[2],
          axis_.height + x * height[0], height[0] + x * height[1], x * height[2]};
}

FluxSurfaces::Evenness FluxSurfaces::evenness(double x) const {
  Evenness found{infinity, 0, -infinity};
  for (int k = 0; k < probes; ++k) {
    const Mapped point = at(x, 2 * pi * k / probes);
    const double weight = point.major > 0 ? point.area() / point.major : 0;
    found = {lesser(found.least, weight), found.mean + weight / probes,
             greater(found.most, weight)};
  }
  return found;
}

double FluxSurfaces::find_strongest_field(double x, double flux_slope) const {
  const auto field = [&](double theta) {
    const Mapped p = at(x, theta);
    return std::hypot(current(x),
                      flux_slope * std::hypot(p.major_theta, p.height_theta) / p.area()) /
           p.major;
  };
  std::pair best{0.0, 0.0};
  const auto try_at = [&](double theta) { best = std::max(best, {field(theta), theta}); };
  constexpr int coarse = 48;
  for (int k = 0; k < coarse; ++k) try_at(2 * pi * k / coarse);
  for (int halving = 0; halving < 10; ++halving) {
    const double centre = best.second;
    for (const int side : {-1, 1}) try_at(centre + std::ldexp(side * pi / coarse, -halving));
  }
  return best.first;
}

}  // namespace tercet::plasma
