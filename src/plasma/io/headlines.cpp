#include "plasma/io/headlines.hpp"

#include "plasma/io/si.hpp"
#include "plasma/io/variables.hpp"

namespace tercet::plasma::io {
namespace {

Headlines mode_headlines(const Case& given, const Findings& findings) {
  const Mode mode = findings.modes.empty() ? Mode{} : findings.modes.front();
  Headlines group{"mode",
                  {{"growth_rate", "growth rate", rate_units, mode.growth_rate},
                   {"frequency", "frequency", rate_units, mode.frequency}}};
  if (given.run == Run::zonal)
    group.items.insert(group.items.begin(), {"residual", "residual", "1", findings.residual});
  return group;
}

Headlines turbulence_headlines(const Case& given, const Transport& found) {
  Headlines group{"transport",
                  {{"chi", "chi_i", chi_units, found.chi},
                   {"heat_flux", "heat flux", flux_units, found.heat_flux},
                   {"R_over_LT", "R0/L_T", "1", found.temperature_gradient}}};
  if (given.collisions.nu_star > 0) {
    group.items.push_back(
        {"neoclassical_chi", "neoclassical chi_i", chi_units, found.neoclassical_chi});
    group.items.push_back({"neoclassical_heat_flux", "neoclassical heat flux", flux_units,
                           found.neoclassical_heat_flux});
  }
  return group;
}

Headlines neoclassical_headlines(const Neoclassical& found, const Transport& transport) {
  return {"neoclassical",
          {{"chi", "chi_i", chi_units, found.chi},
           {"K2", "K2", "1", found.heat_coefficient},
           {"flow_coefficient", "flow coefficient", "1", found.flow_coefficient},
           {"K2_Chang_Hinton", "K2 of Chang and Hinton", "1", found.chang_hinton},
           {"nu_star", "nu*", "1", found.nu_star},
           {"heat_flux", "heat flux", flux_units, found.heat_flux},
           {"R_over_LT", "R0/L_T", "1", transport.temperature_gradient},
           {"radial_field", "radial field", field_units, found.radial_field}}};
}

Headlines transport_headlines(const Case& given, const Findings& findings) {
  const Transport found = findings.transport.value_or(Transport{});
  const bool is_neoclassical = given.run == Run::neoclassical;
  Headlines group = is_neoclassical ? neoclassical_headlines(
                                          findings.neoclassical.value_or(Neoclassical{}), found)
                                    : turbulence_headlines(given, found);
  const auto add_if = [&](bool applies, const Headline& item) {
    if (applies) group.items.push_back(item);
  };
  add_if(given.has_kinetic_electrons(),
         {"electron_heat_flux", "electron heat flux", flux_units, found.electron_heat_flux});
  add_if(given.has_kinetic_electrons() || is_neoclassical,
         {"particle_flux", "particle flux", particle_flux_units, found.particle_flux});
  const bool is_absolute = given.is_flux_driven() || given.units;
  add_if(is_absolute, {"power", "power carried", heating_units, found.power});
  add_if(is_absolute, {"temperature", "temperature", "T_ref", found.temperature});
  add_if(is_absolute, {"density", "density", "n_ref", found.density});
  return group;
}

Headlines balance_headlines(const Case& given, const PowerBalance& balance) {
  Headlines group{"power_balance",
                  {{"input", "input", heating_units, balance.input},
                   {"sink", "sink", heating_units, balance.sink},
                   {"boundary", "boundary loss", heating_units, balance.boundary},
                   {"walls", "loss to walls", heating_units, balance.walls},
                   {"seam", "loss to seam", heating_units, balance.seam},
                   {"buffers", "loss to buffers", heating_units, balance.buffers},
                   {"storage", "dE/dt", heating_units, balance.storage},
                   {"source", "loss to source", heating_units, balance.source},
                   {"dissipation", "loss to dissipation", heating_units, balance.dissipation},
                   {"background", "loss to background", heating_units, balance.background},
                   {"collisions", "loss to collisions", heating_units, balance.collisions},
                   {"imbalance", "imbalance/input", "1", balance.imbalance},
                   {"strict_imbalance", "strict imbalance/input", "1", balance.strict_imbalance}}};
  if (given.has_kinetic_electrons()) {
    group.items.insert(group.items.end() - 2,
                       {"passing", "loss to passing electrons", heating_units, balance.passing});
  }
  return group;
}

}  // namespace

std::vector<Headlines> headlines_of(const Case& given, const Findings& findings) {
  if (!measures_transport(given.run)) return {mode_headlines(given, findings)};
  std::vector groups{transport_headlines(given, findings)};
  if (given.is_flux_driven())
    groups.push_back(balance_headlines(given, findings.power_balance.value_or(PowerBalance{})));
  return groups;
}

Headlines in_si(const Case& given, const Headlines& group) {
  Headlines converted{group.name, {}};
  for (const auto& [name, label, units, average] : group.items) {
    const std::optional<Measure> unit = conversion_of(given, units);
    if (unit) converted.items.push_back({name, label, unit->units, average.times(unit->size)});
  }
  return converted;
}

}  // namespace tercet::plasma::io
