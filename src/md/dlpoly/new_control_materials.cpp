#include "md/dlpoly/new_control_materials.hpp"

#include <algorithm>

#include "md/dlpoly/control_styles.hpp"

namespace tercet::md::dlpoly {
namespace {

using enum Range;

constexpr Quantity length{"a length", "ang"};

/// The line of a key that switches a feature on, or null.
Record* switched_on(KeyedValues& values, std::string_view key) {
  Record* const record = values.find(key);
  return record != nullptr && !is_off(*record) ? record : nullptr;
}

double step_length(KeyedValues& values, std::string_view key) {
  return switched_on(values, key) != nullptr ? *values.quantity(key, {"a length", "ang", true}, any)
                                             : 0;
}

void read_relaxation(KeyedValues& values, Control& control) {
  ShellRelaxation& relaxation = control.settings.shell_relaxation;
  if (const Record* const record = switched_on(values, "rlx_tol")) {
    const double given = *values.quantity("rlx_tol", {"a force", "internal_f", true}, positive);
    relaxation.tolerance = raised_to(relaxation.tolerance, control, *record, given);
  }
  relaxation.step_length = step_length(values, "rlx_cgm_step");
}

void read_minimisation(KeyedValues& values, Control& control) {
  constexpr auto by_criterion = std::to_array<Quantity>({{"a force", "internal_f", true},
                                                         {"an energy", "internal_e", true},
                                                         {"a length", "ang", true}});
  Record* const record = switched_on(values, "minimisation_criterion");
  if (record == nullptr) return;
  const Criterion criterion = take_criterion(*record);
  constexpr std::string_view key = "minimisation_tolerance";
  const Record* const line = switched_on(values, key);
  const Quantity& kind = by_criterion.at(static_cast<std::size_t>(criterion));
  const double given = line != nullptr ? *values.quantity(key, kind, positive) : 0;
  control.settings.minimisation = {
      criterion, bounded_tolerance(control, line != nullptr ? *line : *record, criterion, given),
      values.steps("minimisation_frequency").value_or(0),
      step_length(values, "minimisation_step_length")};
}

void read_impact(KeyedValues& values, Control& control) {
  if (switched_on(values, "impact_part_index") == nullptr &&
      switched_on(values, "impact_energy") == nullptr) {
    return;
  }
  Record& index = values.require("impact_part_index");
  control.impact_place = index.place();
  Impact& impact = control.settings.impact.emplace();
  impact.atom = static_cast<uint32_t>(index.count("an atom", 1, max_atoms) - 1);
  impact.step = values.steps("impact_time").value_or(0);
  impact.energy = values.required_quantity("impact_energy", {"an energy", "keV"}, not_negative);
  if (Record* const record = values.find("impact_direction")) {
    impact.direction = take_direction(*record);
    expect_end(*record);
  }
}

void read_boundary_thermostat(KeyedValues& values, Control& control) {
  constexpr auto couplings = std::to_array<Keyword<BoundaryCoupling>>({
      {"langevin-direct", BoundaryCoupling::langevin_and_direct},
      {"lang|evin", BoundaryCoupling::langevin},
      {"gauss|ian", BoundaryCoupling::gaussian},
      {"direct", BoundaryCoupling::direct},
  });
  Record* const record = switched_on(values, "pseudo_thermostat_method");
  if (record == nullptr) return;
  control.boundary_place = record->place();
  auto& [coupling, width, temperature] = control.settings.boundary_thermostat.emplace();
  coupling = record->choose(couplings).meaning;
  constexpr std::string_view width_key = "pseudo_thermostat_width";
  if (const auto given = values.quantity(width_key, length, not_negative)) {
    width = raised_to(width, control, values.require(width_key), *given);
  }
  temperature =
      values.quantity("pseudo_thermostat_temperature", {"a temperature", "K"}, not_negative)
          .value_or(0);
}

std::optional<SurveySchedule> read_survey(KeyedValues& values, const std::string& name) {
  if (!values.flag(name + "_calculate")) return std::nullopt;
  const bool msd = name == "msd";
  return SurveySchedule{
      values.steps(name + "_start").value_or(0),
      values.steps(name + (msd ? "_frequency" : "_interval")).value_or(1),
      msd ? 0
          : values.quantity(name + "_distance", length, positive).value_or(usual_survey_distance)};
}

void read_vaf(KeyedValues& values, Schedule& schedule) {
  if (!values.flag("vaf_calculate")) return;
  uint64_t steps = 0;
  if (Record* const record = switched_on(values, "vaf_binsize")) {
    steps = record->count("a number of steps", 0, max_steps);
    record->accept("step|s");
    expect_end(*record);
  }
  schedule.vaf = correlation_schedule(values.steps("vaf_frequency", any).value_or(1), steps);
  schedule.vaf->print = values.flag("vaf_print", true);
  schedule.vaf->averaged = values.flag("vaf_averaging", true);
}

void read_analyses(KeyedValues& values, Control& control) {
  Schedule& schedule = control.schedule;
  schedule.msd = read_survey(values, "msd");
  schedule.defects = read_survey(values, "defects");
  schedule.second_reference = schedule.defects && values.flag("defects_backup");
  schedule.displacements = read_survey(values, "displacements");
  if (const Record* const record = values.find("displacements_distance");
      record != nullptr && schedule.displacements) {
    double& distance = schedule.displacements->distance;
    distance = raised_to(least_displacement, control, *record, distance);
  }
  read_vaf(values, schedule);
}

}  // namespace

void read_materials(KeyedValues& values, Control& control) {
  control.embedding_by_root = values.flag("metal_sqrtrho");
  control.settings.interactions.extended_exclusion = values.flag("coul_extended_exclusion");
  if (constexpr std::string_view key = "reset_temperature_interval";
      switched_on(values, key) != nullptr) {
    control.settings.equilibration.zero_interval = *values.steps(key);
  }
  read_relaxation(values, control);
  read_minimisation(values, control);
  read_impact(values, control);
  read_boundary_thermostat(values, control);
  read_analyses(values, control);
}

}  // namespace tercet::md::dlpoly
