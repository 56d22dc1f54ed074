#include "plasma/equilibrium/measured.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/math.hpp"
#include "plasma/equilibrium/file_numbers.hpp"
#include "plasma/equilibrium/profile_file.hpp"
#include "plasma/equilibrium/radial_labels.hpp"

namespace tercet::plasma {
namespace {

constexpr std::size_t most_megabytes = 4;
constexpr std::size_t least_points = 4;
/// A penalty on the third derivative leaves a Gaussian profile as it is.
constexpr std::size_t order = 3;
constexpr Range lengths{0.01, 0.4};
/// How far a fit is trusted beyond its data, in a.
constexpr double overhang = 0.05;

struct Wanted {
  const char* name;
  std::array<Meaning, 2> sources;  ///< the first that the file has
  Range plausible;
  const char* unit;
};

/// In the order of `Quantity`. With one ion species, the ions' density is the electrons'.
constexpr std::array<Wanted, 3> wanted{{
    {"ne or ni", {Meaning::electron_density, Meaning::ion_density}, {1e15, 1e23}, "m^-3"},
    {"Ti", {Meaning::ion_temperature, Meaning::ion_temperature}, {20, 2e5}, "eV"},
    {"Te", {Meaning::electron_temperature, Meaning::ion_temperature}, {20, 2e5}, "eV"},
}};

const Measurement& measurement_of(const TextReader& file, const ProfileFile& profiles,
                                  const Wanted& quantity) {
  for (const Meaning source : quantity.sources) {
    if (profiles.has(source)) return profiles.quantities.at(source);
  }
  file.refuse(0, fmt::format("found no values of {}, expected Ti, a density, and if it is known Te",
                             quantity.name));
}

struct Data {
  std::vector<double> x, logarithm;
  Range range;             ///< with the points that were left out beyond it
  std::size_t places = 0;  ///< that differ
};

Data data_of(const TextReader& file, const Case& given, const Measurement& measurement,
             const Wanted& quantity, double outermost) {
  std::vector<Measurement::Point> points = measurement.points;
  std::ranges::sort(points, {},
                    [](const auto& point) { return std::pair(point.place, point.value); });
  std::optional<RadialLabels> labels;
  try {
    labels.emplace(given, measurement.coordinate, Range{points.front().place, points.back().place});
  } catch (const InputError& error) {
    file.refuse(0, error.what());
  }
  Data data{.range = {infinity, 0}};
  for (const Measurement::Point& point : points) {
    const std::optional<double> x = labels->x_at(point.place);
    if (x) data.range = {lesser(data.range.low, *x), greater(data.range.high, *x)};
    if (!x || *x > outermost + 1e-6) continue;
    if (!(point.value > 0 && point.value < infinity)) {
      file.refuse(point.line,
                  fmt::format("found {} = {:g} {} at r/a = {:.3g}, expected a positive value",
                              quantity.name, point.value, quantity.unit, *x));
    }
    if (data.x.empty() || *x > data.x.back() + 1e-3 / static_cast<double>(points.size()))
      ++data.places;
    data.x.push_back(*x);
    data.logarithm.push_back(log(point.value));
  }
  if (data.places < least_points || data.x.front() > 0.45 || data.x.back() < 0.55) {
    file.refuse(0, fmt::format("found {} at {} radii within r/a = {:g}, its coordinate going from "
                               "{:g} to {:g}; expected {} or more, on both sides of r/a = 0.5",
                               quantity.name, data.places, outermost, points.front().place,
                               points.back().place, least_points));
  }
  return data;
}

MeasuredProfiles::Fit fit_of(const Data& data, std::optional<double> smoothing) {
  const Knots knots{{data.x.front(), data.x.back()}, 40};
  const double length =
      smoothing ? *smoothing
                : Spline::likeliest_length(knots, data.x, data.logarithm, order, lengths);
  const Spline spline(knots, data.x, data.logarithm, {order, length});
  double squares = 0;
  for (std::size_t k = 0; k < data.x.size(); ++k)
    squares += square(spline.value(data.x[k]) - data.logarithm[k]);
  return {spline, spline.value(0.5), length, sqrt(squares / static_cast<double>(data.x.size())),
          data.x.size() / data.places};
}

}  // namespace

MeasuredProfiles::MeasuredProfiles(const Case& given, double outermost) {
  TextReader file(given.profiles.file.path,
                  {.most_megabytes = most_megabytes, .allows_zeros = true});
  const ProfileFile profiles = read_profiles(file);
  ion_mass_ = profiles.ion_mass;
  has_electron_temperature_ = profiles.has(Meaning::electron_temperature);
  std::vector<double> numbers{ion_mass_.value_or(0)};
  for (std::size_t k = 0; k < wanted.size(); ++k) {
    const Wanted& quantity = wanted.at(k);
    const Measurement& measurement = measurement_of(file, profiles, quantity);
    const Data data = data_of(file, given, measurement, quantity, outermost);
    fits_.at(k) = fit_of(data, given.profiles.smoothing);
    if (const double middle = exp(fits_.at(k).middle); !quantity.plausible.holds(middle)) {
      file.refuse(0, fmt::format("found {} = {:.3g} {} at r/a = 0.5, expected {:g} to {:g}; name "
                                 "the unit in the header, as in Ti [keV] or ne [1e19 m^-3]",
                                 quantity.name, middle, quantity.unit, quantity.plausible.low,
                                 quantity.plausible.high));
    }
    range_ = {greater(range_.low, data.range.low - overhang),
              lesser(range_.high, data.range.high + overhang)};
    numbers.push_back(static_cast<double>(measurement.coordinate));
    for (const Measurement::Point& point : measurement.points)
      numbers.insert(numbers.end(), {point.place, point.value});
  }
  digest_ = digest_of(numbers);
}

}  // namespace tercet::plasma
