#include "md/integrate/requirements.hpp"

#include <fmt/format.h>

#include <set>

#include "core/errors.hpp"

namespace tercet::md {
namespace {

double least_periodic_width(const Cell& cell) {
  double least = infinity;
  for (int axis = 0; axis < 3; ++axis) {
    if (cell.periodic[axis] > 0) least = lesser(least, cell.widths[axis]);
  }
  return least;
}

void check_pmf(const Molecule& molecule, const Cell& cell) {
  const auto refusal = [&](const std::string& reason) {
    return InputError(fmt::format("the PMF constraint of '{}' {}", molecule.name, reason));
  };
  const double longest = least_periodic_width(cell) / 2;
  if (!(molecule.pmf->length > 0 && molecule.pmf->length < longest)) {
    throw refusal(fmt::format("is {:g} Å long, expected above 0 and under half the cell, {:g} Å",
                              molecule.pmf->length, longest));
  }
  std::set<uint32_t> taken;
  for (const auto& body : molecule.rigid_bodies) taken.insert(body.begin(), body.end());
  for (const Shell& pair : molecule.shells) taken.insert(pair.shell);
  bool moves = false;
  for (const auto& unit : molecule.pmf->units) {
    if (unit.empty()) throw refusal("has a unit with no sites");
    for (const auto& [site, weight] : unit) {
      if (!taken.insert(site).second) {
        throw refusal(fmt::format("has site {}, which is a shell, in a rigid body or listed twice",
                                  site + 1));
      }
      moves =
          moves || (weight != 0 && molecule.sites[site].mass > 0 && !molecule.sites[site].frozen);
    }
  }
  if (!moves) throw refusal("has no site that can move");
}

void check_impact(Model& model) {
  const Settings& settings = model.settings;
  const Impact& impact = *settings.impact;
  if (impact.atom >= model.atoms) {
    throw InputError(fmt::format("the impact is on atom {}, expected 1 to {}",
                                 uint64_t{impact.atom} + 1, model.atoms));
  }
  const SiteRecord& site = model.site(impact.atom);
  if (site.ion_mass == 0) {
    throw InputError(
        fmt::format("the impact is on {}, expected an atom with mass that is not frozen, a shell "
                    "or in a rigid body",
                    model.name_of(impact.atom)));
  }
  if (!(impact.energy >= 0 && norm(impact.direction) > 0))
    throw InputError("the impact needs a direction, and an energy that is not negative");
  const double move = sqrt(2 * impact.energy / site.ion_mass) * settings.timestep;
  if (!settings.variable_timestep && move > 0.2) {
    model.warnings.push_back(
        fmt::format("the impact moves {} by {:.3g} Å in a step; use a variable timestep",
                    model.name_of(impact.atom), move));
  }
  if (impact.step < settings.equilibration.steps)
    model.warnings.emplace_back(
        "the impact comes during equilibration, which may take its energy away");
}

void check_layer(Model& model, const Cell& cell) {
  const BoundaryThermostat& layer = *model.settings.boundary_thermostat;
  const double widest = least_periodic_width(cell) / 2;
  if (!(widest < infinity))
    throw InputError("the boundary thermostat needs a cell with periodic faces");
  if (!(layer.width > 0 && layer.width < widest && layer.temperature >= 0)) {
    throw InputError(fmt::format(
        "the boundary thermostat is {:g} Å wide and at {:g} K, expected a width above 0 and under "
        "half the cell, {:g} Å, and a temperature that is not negative",
        layer.width, layer.temperature, widest));
  }
  if (layer.coupling == BoundaryCoupling::langevin || layer.coupling == BoundaryCoupling::gaussian)
    return;
  model.warnings.push_back(
      fmt::format("as in DL_POLY, a direct boundary thermostat holds its layer at {:g} K but "
                  "brings the interior to about "
                  "{:g} K; the Langevin and Gaussian forms bring both to {:g} K",
                  layer.temperature, 1.5 * layer.temperature, layer.temperature));
}

/// Verlet's rule is unstable beyond ω dt = 2, and the moves of cores give no sign of that.
void fit_timestep_to_springs(Model& model) {
  const Topology& topology = model.topology;
  double fastest = 0;
  for (const auto& [sites, kind] : topology.shells.records) {
    const double mobility =
        topology.sites[sites[0]].inverse_mass + topology.sites[sites[1]].inverse_mass;
    fastest = greater(fastest, sqrt(topology.shell_kinds[kind].k2 * mobility));
  }
  auto& variable = model.settings.variable_timestep;
  if (variable && !(variable->longest < infinity))
    variable->longest = clamped(model.settings.timestep, 0.5 / fastest, 1 / fastest);
  const double longest = variable ? variable->longest : model.settings.timestep;
  if (fastest * longest <= 1.5) return;
  model.warnings.push_back(fmt::format(
      "a timestep of {:g} ps is too long for shells that vibrate with a period of {:.3g} ps",
      longest, 2 * pi / fastest));
}

}  // namespace

void check_shells_and_pmf(const System& system) {
  std::set<bool> massless;
  int constraints = 0;
  for (const Molecule& molecule : system.field.molecules) {
    if (molecule.copies == 0) continue;
    for (const Shell& pair : molecule.shells) {
      const bool relaxed = !(molecule.sites[pair.shell].mass > 0);
      massless.insert(relaxed);
      if (relaxed && !(pair.k2 > 0)) {
        throw InputError(fmt::format("a massless shell of '{}' has k2 = {:g}, expected above 0",
                                     molecule.name, pair.k2));
      }
    }
    if (!molecule.pmf) continue;
    if (++constraints > 1)
      throw InputError("two kinds of molecule have a PMF constraint, expected one");
    check_pmf(molecule, make_cell(system.configuration.cell, system.configuration.boundary));
  }
  if (massless.size() > 1)
    throw InputError("some shells have mass and some have none, expected all alike");
}

void check_dynamics(Model& model, const Cell& cell) {
  if (model.settings.impact) check_impact(model);
  if (model.settings.boundary_thermostat) check_layer(model, cell);
  if (model.has_adiabatic_shells()) fit_timestep_to_springs(model);
}

}  // namespace tercet::md
