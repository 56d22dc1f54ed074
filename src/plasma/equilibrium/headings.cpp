#include "plasma/equilibrium/headings.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/io/encoding.hpp"
#include "core/io/text.hpp"
#include "core/io/words.hpp"
#include "plasma/equilibrium/file_numbers.hpp"

namespace tercet::plasma {
namespace {

using enum Meaning;

/// Each name is in lower case, without the marks that `squeezed` drops.
constexpr auto names = std::to_array<std::pair<Meaning, std::string_view>>({
    {poloidal_flux,
     "psin psinorm psinormalized psinormalised psibar psipolnorm normalizedpsi "
     "normalisedpsi normalizedpoloidalflux normalisedpoloidalflux"},
    {poloidal_rho,
     "rhopol rhop rhopsi rhopolnorm rhopoln rhopoloidal sqrtpsin sqrtpsinorm sqrtpoloidalflux"},
    {toroidal_rho,
     "rhotor rhot rhophi rhotornorm rhotorn rhotoroidal sqrtphin sqrtphinorm sqrttoroidalflux"},
    {toroidal_flux, "phin phinorm psitornorm"},
    {minor_fraction, "r/a roa rovera rmin/a rminovera"},
    {radius, "r rmin rminor rmaj rmajor rmid radius minorradius majorradius"},
    {ion_temperature, "ti tion t iontemp iontemperature temperature"},
    {electron_temperature, "te telec telectron electrontemp electrontemperature"},
    {electron_density, "ne nelec nelectron electrondensity"},
    {ion_density, "ni nion n iondensity density"},
});

constexpr auto spellings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"ψ", "psi"},  {"Ψ", "psi"}, {"ρ", "rho"}, {"φ", "phi"},     {"Φ", "phi"},
    {"√", "sqrt"}, {"⁻", "-"},   {"−", "-"},   {"×", "x"},       {"·", ""},
    {"⁰", "0"},    {"¹", "1"},   {"²", "2"},   {"³", "3"},       {"⁴", "4"},
    {"⁸", "8"},    {"⁹", "9"},   {" in ", ""}, {"\\mathrm", ""},
});

/// Without case, brackets, spacing, minus signs and the marks of TeX.
std::string squeezed(std::string_view text) {
  std::string plain = lower_case(as_utf8(text.substr(0, 200)));
  for (const auto& [fancy, simple] : spellings) {
    for (std::size_t at = 0; (at = plain.find(fancy, at)) != std::string::npos;)
      plain.replace(at, fancy.size(), simple);
  }
  std::erase_if(plain, [](char c) {
    return std::string_view(" \t_-+()[]{}^*$\\,'\"").find(c) != std::string_view::npos;
  });
  return plain;
}

std::optional<double> among(std::string_view text, std::initializer_list<Unit> units) {
  const auto* unit = std::ranges::find(units, text, &Unit::symbol);
  return unit == units.end() ? std::nullopt : std::optional(unit->size);
}

/// Such as 1e19 m^-3, 10^20/m^3 or cm-3.
std::optional<double> density_unit(std::string_view text) {
  const auto drop = [&](std::string_view end) {
    const bool has = text.ends_with(end);
    if (has) text.remove_suffix(end.size());
    return has;
  };
  const double volume = drop("cm3") ? 1e6 : 1;
  drop("m3");
  drop("/");
  drop("per");
  if (text.starts_with('x')) text.remove_prefix(1);
  if (text.empty() || text == "1" || text == "#") return volume;
  for (const std::string_view base : {"1e", "1.e", "1.0e", "e", "10", "1x10", ""}) {
    std::string_view power = text.substr(std::min(base.size(), text.size()));
    if (!text.starts_with(base) || power.size() != 2) continue;
    const double exponent = take_field(power).value_or(0);
    if (power.empty() && exponent >= 10) return volume * std::pow(10, exponent);
  }
  return std::nullopt;
}

std::optional<double> unit_of(Meaning meaning, std::string_view text) {
  if (text.starts_with('/')) text.remove_prefix(1);
  if (meaning == radius) return among(text, {{"m", 1}, {"cm", 0.01}, {"mm", 0.001}});
  if (is_coordinate(meaning))
    return among(text, {{"", 1},
                        {"1", 1},
                        {"norm", 1},
                        {"none", 1},
                        {"a.u.", 1},
                        {"dimensionless", 1},
                        {"normalized", 1},
                        {"normalised", 1}});
  if (meaning >= electron_density) return density_unit(text);
  return among(
      text, {{"", 1}, {"ev", 1}, {"kev", 1000}, {"k", 8.617333262e-5}, {"j", 1 / 1.602176634e-19}});
}

std::optional<Heading> named_by(std::string_view text) {
  const std::string whole = squeezed(text);
  const std::string before_brackets = squeezed(text.substr(0, text.find_first_of("([")));
  const bool is_error_bar = whole.find("err") != std::string::npos || whole.ends_with('%');
  std::optional<Heading> found;
  std::size_t longest = 0;
  for (auto [meaning, list] : names) {
    while (!list.empty()) {
      const std::string_view name = list.substr(0, list.find(' '));
      list.remove_prefix(std::min(list.size(), name.size() + 1));
      if (!whole.starts_with(name) || name.size() <= longest) continue;
      const std::optional<double> unit =
          unit_of(meaning, std::string_view(whole).substr(name.size()));
      // A lone letter with another unit, such as t [s], is something else.
      if (!unit && (before_brackets != name || name.size() == 1 || is_error_bar)) continue;
      found = {meaning, unit};
      longest = name.size();
    }
  }
  return found;
}

}  // namespace

std::optional<Heading> heading_of(std::string_view text) {
  // A loose name may have its definition after it, as in rho [r/a].
  constexpr auto loose = std::to_array<std::string_view>({"rho", "radius", "r", "x"});
  const std::size_t mark = text.find_first_of("([=");
  if (mark != std::string_view::npos &&
      std::ranges::count(loose, squeezed(text.substr(0, mark))) > 0) {
    const std::optional<Heading> defined = named_by(text.substr(mark + 1));
    // Not a flux, as rho(psi_N) may mean its square root.
    constexpr std::array radial{poloidal_rho, toroidal_rho, minor_fraction};
    if (defined && std::ranges::count(radial, defined->meaning) > 0) return defined;
  }
  return named_by(text);
}

}  // namespace tercet::plasma
