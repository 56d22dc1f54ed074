#include "plasma/io/keys.hpp"

#include <cstdlib>
#include <limits>

#include "core/io/text.hpp"
#include "plasma/io/forms.hpp"

namespace tercet::plasma::io {
namespace {

constexpr Runs zonal = only(Run::zonal);
constexpr Runs linear = only(Run::linear);
constexpr Runs turbulence = only(Run::turbulence);
constexpr Runs neoclassical = only(Run::neoclassical);
constexpr Runs toroidal = linear | turbulence;
constexpr Runs perturbed = zonal | toroidal;
constexpr Runs heated = turbulence | neoclassical;
constexpr Runs graded = toroidal | neoclassical;
constexpr Runs all = perturbed | neoclassical;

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

/// Leaves the key out of the echo of a case that does not use it.
Key when(bool (*is_used)(const Case&), Key key) {
  key.echo = [=, echo = key.echo](const Case& given) {
    return is_used(given) ? echo(given) : Json();
  };
  return key;
}

bool collides(const Case& given) { return given.collisions.nu_star > 0; }
bool is_heated(const Case& given) { return given.is_flux_driven(); }
bool has_sink(const Case& given) { return given.is_flux_driven() || given.sink.rate > 0; }
bool is_hybrid(const Case& given) { return given.has_kinetic_electrons(); }
bool is_shaped(const Case& given) { return given.equilibrium.shape != Shape::circular; }
bool is_from_eqdsk(const Case& given) { return given.equilibrium.shape == Shape::eqdsk; }
bool is_measured(const Case& given) { return given.profiles.measured != nullptr; }
bool never(const Case& /*given*/) { return false; }

/// A key that a G-EQDSK file replaces.
Key analytic(Key key) {
  key.replaced_by = "equilibrium.file";
  return when([](const Case& given) { return !is_from_eqdsk(given); }, std::move(key));
}

/// A key that measured profiles replace.
Key formula(Key key) {
  key.replaced_by = "profiles.file";
  return when([](const Case& given) { return !is_measured(given); }, std::move(key));
}

template <auto Member>
Key miller(std::size_t place, const Form<double>& form) {
  return when([](const Case& given) { return given.equilibrium.shape == Shape::miller; },
              analytic(key<&Case::equilibrium, &Case::Equilibrium::miller, Member>(
                  miller_keys.at(place), form)));
}

Form<Shape> shape_form() { return word<Shape>({"circular", "miller", "eqdsk"}); }

Form<Run> run_form() { return word<Run>({"zonal", "linear", "turbulence", "neoclassical"}); }

std::vector<Key> every_key() {
  using C = Case;
  constexpr auto equilibrium = &C::equilibrium;
  constexpr auto profiles = &C::profiles;
  constexpr auto dissipation = &C::dissipation;
  constexpr auto collisions = &C::collisions;
  constexpr auto stated = &C::stated;
  const Form<double> gradient = number(-1000, 1000);
  const Form<double> scale = number(-10, 10);
  const Form<std::string> path = text("the name of a file, in quotes");
  const Form<std::string> digest = text("a digest from summary.json, in quotes");
  const Form<double> strength = number(0, 100);
  const Form<std::uint32_t> mode = count(1, 100'000);
  return {
      key<&C::run>("run", run_form(), all, all),
      key<equilibrium, &C::Equilibrium::inverse_rho_star>("equilibrium.inverse_rho_star",
                                                          number(1, 1e6)),
      analytic(key<equilibrium, &C::Equilibrium::aspect>("equilibrium.a_over_R", positive(0.8), all,
                                                         all)),
      analytic(key<equilibrium, &C::Equilibrium::q>("equilibrium.q", list(number(-1e6, 1e6), 16),
                                                    all, all)),
      when(is_shaped, key<equilibrium, &C::Equilibrium::shape>("equilibrium.shape", shape_form())),
      miller<&C::Miller::elongation>(0, number(0.3, 4)),
      miller<&C::Miller::elongation_shear>(1, number(-1.5, 1.5)),
      miller<&C::Miller::triangularity>(2, number(-0.8, 0.8)),
      miller<&C::Miller::triangularity_shear>(3, number(-2, 2)),
      miller<&C::Miller::shift>(4, number(-0.8, 0.8)),
      miller<&C::Miller::beta_prime>(5, number(-5, 5)),
      when(never,
           key<equilibrium, &C::Equilibrium::file, &C::File::path>("equilibrium.file", path)),
      key<equilibrium, &C::Equilibrium::file, &C::File::digest>("equilibrium.digest", digest),
      when(is_from_eqdsk, key<equilibrium, &C::Equilibrium::ion_drift>(
                              "equilibrium.ion_drift", word<IonDrift>({"down", "up"}))),
      formula(key<profiles, &C::Profiles::temperature_gradient>("profiles.R_over_LT", gradient, all,
                                                                graded)),
      formula(key<profiles, &C::Profiles::density_gradient>("profiles.R_over_Ln", gradient, all,
                                                            graded)),
      formula(key<profiles, &C::Profiles::electron_temperature_gradient>("profiles.R_over_LTe",
                                                                         if_given(gradient))),
      key<profiles, &C::Profiles::te_over_ti>("profiles.Te_over_Ti", number(1e-3, 1000)),
      formula(key<profiles, &C::Profiles::width>("profiles.width", number(1e-3, 1000))),
      when(never, key<profiles, &C::Profiles::file, &C::File::path>("profiles.file", path)),
      key<profiles, &C::Profiles::file, &C::File::digest>("profiles.digest", digest),
      when(is_measured,
           key<profiles, &C::Profiles::temperature_scale>("profiles.Ti_gradient_scale", scale)),
      when(is_measured, key<profiles, &C::Profiles::electron_temperature_scale>(
                            "profiles.Te_gradient_scale", scale)),
      when(is_measured,
           key<profiles, &C::Profiles::density_scale>("profiles.n_gradient_scale", scale)),
      key<profiles, &C::Profiles::smoothing>("profiles.smoothing", if_given(number(0.005, 0.4))),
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
      key<&C::grid, &C::Points::alpha>("grid.alpha", count(1, 1), zonal | neoclassical),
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
      key<&C::start, &C::Start::amplitude>("start.amplitude", number(1e-30, 1), perturbed),
      key<&C::start, &C::Start::seed>(
          "start.seed", count(0, std::numeric_limits<std::uint32_t>::max()), turbulence),
      key<&C::time, &C::Time::end>("time.end", positive(1e6)),
      key<&C::time, &C::Time::window>("time.window", range(1e6)),
      key<&C::time, &C::Time::cfl>("time.cfl", number(0.01, 100)),
      key<&C::time, &C::Time::step>("time.step", if_given(number(1e-6, 1e6))),
      key<&C::output, &C::Output::interval>("output.interval", positive(1e6)),
      key<&C::output, &C::Output::planes>("output.planes", count(1, 10'000)),
      key<&C::output, &C::Output::r>("output.r", range(1)),
      when(collides,
           key<collisions, &C::Collisions::nu_star>("collisions.nu_star", number(0, 1000))),
      key<collisions, &C::Collisions::scale>("collisions.scale", if_given(number(0, 1e6))),
      key<collisions, &C::Collisions::coulomb_logarithm>("collisions.coulomb_logarithm",
                                                         if_given(number(1, 40))),
      when(is_heated,
           key<&C::heating, &C::Heating::power>("heating.power", number(0, 1e6), heated)),
      key<&C::heating, &C::Heating::megawatts>("heating.power_MW", if_given(number(0, 1e4)),
                                               heated),
      when(is_heated, key<&C::heating, &C::Heating::r>("heating.r", range(1), heated)),
      when(has_sink, key<&C::sink, &C::Sink::rate>("sink.rate", strength, heated)),
      when(has_sink, key<&C::sink, &C::Sink::width>("sink.width", positive(0.5), heated)),
      when(is_hybrid, key<&C::electrons, &C::Electrons::model>(
                          "electrons.model", word<ElectronModel>({"adiabatic", "hybrid"}))),
      when(is_hybrid,
           key<&C::electrons, &C::Electrons::mass_ratio>("electrons.mass_ratio", number(1, 1e4))),
      key<stated, &C::Stated::field>("units.B0_T", if_given(number(1e-3, 100))),
      key<stated, &C::Stated::minor_radius>("units.a_m", if_given(number(1e-3, 20))),
      key<stated, &C::Stated::temperature>("units.T_keV", if_given(number(1e-4, 200))),
      key<stated, &C::Stated::density>("units.n_per_m3", if_given(number(1e15, 1e23))),
      key<stated, &C::Stated::ion_mass>("units.ion_mass_u", if_given(number(0.5, 250))),
  };
}

}  // namespace

std::span<const Key> keys() {
  static const std::vector<Key> table = every_key();
  return table;
}

std::string name_of(Run run) { return run_form().echo(run); }

std::string name_of(Shape shape) { return shape_form().echo(shape); }

double rounded(double value) { return tercet::rounded(value, 9); }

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
