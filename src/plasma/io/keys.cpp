#include "plasma/io/keys.hpp"

#include <limits>

#include "plasma/io/forms.hpp"

namespace tercet::plasma::io {
namespace {

constexpr Runs zonal = only(Run::zonal);
constexpr Runs linear = only(Run::linear);
constexpr Runs turbulence = only(Run::turbulence);
constexpr Runs toroidal = linear | turbulence;
constexpr Runs all = zonal | toroidal;

/// The key for the member of a Case that `Path` leads to.
template <auto... Path, class T>
Key key(std::string_view name, const Form<T>& form, Runs used_in = all, Runs required_in = 0) {
  return {
      name,
      used_in,
      required_in,
      form.expected,
      [parse = form.parse](const Json& value, Case& given) {
        const std::optional<T> parsed = parse(value);
        if (parsed) (given.*....*Path) = *parsed;
        return parsed.has_value();
      },
      [echo = form.echo](const Case& given) { return echo(static_cast<T>((given.*....*Path))); }};
}

Form<Run> run_form() { return word<Run>({"zonal", "linear", "turbulence"}); }

std::vector<Key> every_key() {
  using C = Case;
  constexpr auto equilibrium = &C::equilibrium;
  constexpr auto profiles = &C::profiles;
  constexpr auto dissipation = &C::dissipation;
  const Form<double> gradient = number(-1000, 1000);
  const Form<double> strength = number(0, 100);
  const Form<std::uint32_t> mode = count(1, 100'000);
  return {
      key<&C::run>("run", run_form(), all, all),
      key<equilibrium, &C::Equilibrium::inverse_rho_star>("equilibrium.inverse_rho_star",
                                                          number(1, 1e6), all, all),
      key<equilibrium, &C::Equilibrium::aspect>("equilibrium.a_over_R", positive(0.8), all, all),
      key<equilibrium, &C::Equilibrium::q>("equilibrium.q", list(number(-1e6, 1e6), 16), all, all),
      key<profiles, &C::Profiles::temperature_gradient>("profiles.R_over_LT", gradient, all,
                                                        toroidal),
      key<profiles, &C::Profiles::density_gradient>("profiles.R_over_Ln", gradient, all, toroidal),
      key<profiles, &C::Profiles::te_over_ti>("profiles.Te_over_Ti", number(1e-3, 1000)),
      key<profiles, &C::Profiles::width>("profiles.width", number(1e-3, 1000)),
      key<profiles, &C::Profiles::maxwellian>("profiles.maxwellian",
                                              word<Maxwellian>({"local", "canonical"})),
      key<profiles, &C::Profiles::neoclassical_drive>("profiles.neoclassical_drive", truth()),
      key<&C::domain, &C::Domain::modes>("domain.n", list(mode, 256), linear, linear),
      key<&C::domain, &C::Domain::wedge>("domain.wedge", mode, turbulence),
      key<&C::domain, &C::Domain::r>("domain.r", range(1)),
      key<&C::domain, &C::Domain::v_max>("domain.v_max", number(1, 100)),
      key<&C::grid, &C::Points::r>("grid.r", count(8, 4096)),
      key<&C::grid, &C::Points::theta>("grid.theta", count(4, 512)),
      key<&C::grid, &C::Points::alpha>("grid.alpha", count(4, 2048), toroidal),
      key<&C::grid, &C::Points::alpha>("grid.alpha", count(1, 1), zonal),
      key<&C::grid, &C::Points::v>("grid.v", count(8, 1024)),
      key<&C::grid, &C::Points::mu>("grid.mu", count(1, 128)),
      key<&C::field, &C::Field::polarisation>(
          "field.polarisation", word<Polarisation>({"pade", "exact", "long_wavelength"})),
      key<&C::field, &C::Field::zonal_flows>("field.zonal_flows", truth(), turbulence),
      key<dissipation, &C::Dissipation::theta>("dissipation.theta", strength),
      key<dissipation, &C::Dissipation::r>("dissipation.r", strength),
      key<dissipation, &C::Dissipation::alpha>("dissipation.alpha", strength, toroidal),
      key<dissipation, &C::Dissipation::buffer_width>("dissipation.buffer_width", number(0, 0.4)),
      key<dissipation, &C::Dissipation::buffer_rate>("dissipation.buffer_rate", strength),
      key<&C::source_rate>("source.rate", number(0, 1), zonal | turbulence),
      key<&C::start, &C::Start::centre>("start.centre", number(0, 1), toroidal),
      key<&C::start, &C::Start::width>("start.width", positive(100), toroidal),
      key<&C::start, &C::Start::k_r>("start.k_r", positive(10), zonal, zonal),
      key<&C::start, &C::Start::amplitude>("start.amplitude", number(1e-30, 1)),
      key<&C::start, &C::Start::seed>(
          "start.seed", count(0, std::numeric_limits<std::uint32_t>::max()), turbulence),
      key<&C::time, &C::Time::end>("time.end", positive(1e6)),
      key<&C::time, &C::Time::window>("time.window", range(1e6)),
      key<&C::time, &C::Time::cfl>("time.cfl", number(0.01, 100)),
      key<&C::time, &C::Time::step>("time.step", if_given(number(1e-6, 1e6))),
      key<&C::output, &C::Output::interval>("output.interval", positive(1e6)),
      key<&C::output, &C::Output::planes>("output.planes", count(1, 10'000)),
      key<&C::output, &C::Output::r>("output.r", range(1)),
  };
}

}  // namespace

std::span<const Key> keys() {
  static const std::vector<Key> table = every_key();
  return table;
}

std::string name_of(Run run) { return run_form().echo(run); }

Json echo_of(const Case& given) {
  Json tables;
  for (const Key& key : keys()) {
    const Json value = key.echo(given);
    if (!key.applies_to(given.run) || value.is_null()) continue;
    std::string path = fmt::format("/{}", key.name);
    std::ranges::replace(path, '.', '/');
    tables[Json::json_pointer(path)] = value;
  }
  return tables;
}

}  // namespace tercet::plasma::io
