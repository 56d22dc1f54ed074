#include "md/dlpoly/unit_algebra.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/errors.hpp"
#include "md/dlpoly/numbers.hpp"
#include "md/dlpoly/record.hpp"
#include "md/units.hpp"

namespace tercet::md::dlpoly {
namespace {

constexpr Dimension mass{1, 0, 0, 0, 0}, length{0, 1, 0, 0, 0}, duration{0, 0, 1, 0, 0};
constexpr Dimension charge{0, 0, 0, 1, 0}, temperature{0, 0, 0, 0, 1}, velocity{0, 1, -1, 0, 0};
constexpr Dimension energy{1, 2, -2, 0, 0}, force{1, 1, -2, 0, 0}, pressure{1, -1, -2, 0, 0};

constexpr double avogadro = 6.02214076e23;
constexpr double metre = 1e10, second = 1e12, gram = avogadro, joule = avogadro / 10;
constexpr double coulomb = joule / electron_volt;
constexpr double bohr = 0.52917721067, atomic_time = 2.4188843266e-5;
constexpr double hartree = 27.211386246 * electron_volt;
constexpr double pascal = katm / 1.01325e8;

constexpr auto named_units = std::to_array<Keyword<Measure>>({
    {"internal_l", {1, length}},
    {"ang", {1, length}},
    {"angstrom", {1, length}},
    {"bohr", {bohr, length}},
    {"m", {metre, length}},
    {"in", {0.0254 * metre, length}},
    {"ft", {0.3048 * metre, length}},
    {"internal_t", {1, duration}},
    {"s", {second, duration}},
    {"min", {60 * second, duration}},
    {"hr", {3600 * second, duration}},
    {"aut", {atomic_time, duration}},
    {"internal_m", {1, mass}},
    {"Da", {1, mass}},
    {"amu", {1, mass}},
    {"m_e", {5.48579909e-4, mass}},
    {"g", {gram, mass}},
    {"lb", {453.59237 * gram, mass}},
    {"oz", {28.349523125 * gram, mass}},
    {"internal_q", {1, charge}},
    {"q_e", {1, charge}},
    {"e", {1, charge}},
    {"C", {coulomb, charge}},
    {"internal_e", {1, energy}},
    {"J", {joule, energy}},
    {"cal", {4.184 * joule, energy}},
    {"eV", {electron_volt, energy}},
    {"Ha", {hartree, energy}},
    {"E_h", {hartree, energy}},
    {"Ry", {hartree / 2, energy}},
    {"internal_p", {1, pressure}},
    {"atm", {katm / 1000, pressure}},
    {"Pa", {pascal, pressure}},
    {"bar", {1e5 * pascal, pressure}},
    {"internal_f", {1, force}},
    {"N", {joule / metre, force}},
    {"dyn", {1e-5 * joule / metre, force}},
    {"internal_v", {1, velocity}},
    {"auv", {bohr / atomic_time, velocity}},
    {"K", {1, temperature}},
    {"k_B", {boltzmann, {1, 2, -2, 0, -1}}},
    {"A", {coulomb / second, {0, 0, -1, 1, 0}}},
    {"V", {electron_volt, {1, 2, -2, -1, 0}}},
    {"W", {joule / second, {1, 2, -3, 0, 0}}},
    {"T", {electron_volt * second / (metre * metre), {1, 0, -1, -1, 0}}},
    {"grav", {9.81 * metre / (second * second), {0, 1, -2, 0, 0}}},
    {"mol", {avogadro, {}}},
    {"%", {0.01, {}}},
});

/// A letter in the wrong case is read as meant where only one meaning is sane, so PS is a ps.
double prefix_size(char letter) {
  constexpr auto prefixes = std::to_array<Keyword<double>>({
      {"Y", 1e24},
      {"Z", 1e21},
      {"E", 1e18},
      {"T", 1e12},
      {"Gg", 1e9},
      {"M", 1e6},
      {"kK", 1e3},
      {"d", 1e-1},
      {"cC", 1e-2},
      {"m", 1e-3},
      {"uU", 1e-6},
      {"nN", 1e-9},
      {"pP", 1e-12},
      {"fF", 1e-15},
      {"a", 1e-18},
      {"z", 1e-21},
      {"y", 1e-24},
  });
  for (const auto& [letters, size] : prefixes) {
    if (letters.find(letter) != std::string_view::npos) return size;
  }
  return 0;
}

std::optional<Measure> find_unprefixed(std::string_view name, const RunUnits& run) {
  if (matches(name, "steps") || matches(name, "step")) return Measure{run.timestep, duration};
  if (matches(name, "temp")) return Measure{run.temperature, temperature};
  if (const auto* const unit = find_keyword(named_units, name)) return unit->meaning;
  return std::nullopt;
}

Measure find_unit(std::string_view name, const RunUnits& run) {
  if (name == "1") return {};
  if (const auto unit = find_unprefixed(name, run)) return *unit;
  if (const double prefix = name.empty() ? 0 : prefix_size(name.front()); prefix > 0) {
    if (const auto unit = find_unprefixed(name.substr(1), run)) {
      return {prefix * unit->size, unit->dimension};
    }
  }
  std::vector<std::string_view> known = keywords_of(named_units);
  known.insert(known.end(), {"steps", "ps", "fs", "katm"});
  throw InputError(
      fmt::format("found the unit {}, expected {}", describe(name), suggestion(name, known)));
}

int parse_power(std::string_view text) {
  const double power = to_number(text).value_or(0.5);
  if (power == 0 || power != std::round(power) || std::abs(power) > 12) {
    throw InputError(fmt::format("found the power {}, expected a small integer", describe(text)));
  }
  return static_cast<int>(power);
}

}  // namespace

Measure parse_unit(std::string_view text, const RunUnits& run) {
  Measure product;
  for (int sign = 1;;) {
    const std::size_t end = text.find_first_of("./");
    const std::string_view factor = text.substr(0, end);
    const std::size_t caret = factor.find('^');
    const Measure unit = find_unit(factor.substr(0, caret), run);
    const int power =
        sign * (caret == std::string_view::npos ? 1 : parse_power(factor.substr(caret + 1)));
    product.size *= std::pow(unit.size, power);
    for (std::size_t i = 0; i < unit.dimension.size(); ++i) {
      product.dimension[i] += power * unit.dimension[i];
    }
    if (end == std::string_view::npos) return product;
    sign = text[end] == '/' ? -1 : 1;
    text.remove_prefix(end + 1);
  }
}

}  // namespace tercet::md::dlpoly
