// The old-style directives of metals, shells, minimisers and radiation damage.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "md/dlpoly/numbers.hpp"
#include "md/dlpoly/old_control_draft.hpp"
#include "md/units.hpp"

namespace tercet::md::dlpoly {
namespace {

/// 0 if the line has no more numbers. As in DL_POLY, a sign does not count.
double size_or_zero(Record& record, std::string_view what) {
  return looks_like_number(at_number(record).peek()) ? std::abs(record.number(what)) : 0;
}

uint64_t unsigned_steps_or(Record& record, uint64_t absent) {
  if (!at_number(record).peek().starts_with('-')) return steps_or(record, absent);
  const double steps = std::round(-record.number("a number of steps"));
  return static_cast<uint64_t>(std::min(steps, static_cast<double>(max_steps)));
}

double step_length_or_zero(Record& record) {
  return std::max(0.0, record.optional_number("a step length").value_or(0));
}

void read_metal(Draft& draft, Record& record) {
  if (record.accept("sqrtrho|")) {
    draft.embedding_by_root = true;
  } else if (!record.empty() && !record.accept("direct|")) {
    draft.warnings.push_back(
        record.remark("this is neither 'metal direct' nor 'metal sqrtrho', so it has no effect"));
  }
}

void read_relaxation(Draft& draft, Record& record) {
  auto& [tolerance, step_length] = draft.settings.shell_relaxation;
  tolerance =
      raised_to(ShellRelaxation{}.tolerance, draft, record, size_or_zero(record, "a tolerance"));
  step_length = step_length_or_zero(record);
}

template <bool Repeats>
void read_minimisation(Draft& draft, Record& record) {
  Minimisation& minimisation = draft.settings.minimisation.emplace();
  minimisation.criterion = take_criterion(record);
  if (Repeats) minimisation.interval = steps_or(record, 0);
  minimisation.tolerance =
      bounded_tolerance(draft, record, minimisation.criterion, size_or_zero(record, "a tolerance"));
  minimisation.step_length = step_length_or_zero(record);
}

/// As in DL_POLY, a later `temperature` overrides the 10 K.
void read_zero(Draft& draft, Record& record) {
  if (!record.accept("fire|")) draft.temperature = 10;
  const bool counted = looks_like_number(at_number(record).peek());
  draft.settings.equilibration.zero_interval =
      std::max<uint64_t>(1, counted ? steps_or(record, 1) : 1);
}

void read_impact(Draft& draft, Record& record) {
  if (draft.settings.impact) {
    record.fail(fmt::format("found a second impact, expected only {}", draft.impact_place));
  }
  draft.impact_place = record.place();
  Impact& impact = draft.settings.impact.emplace();
  impact.atom = static_cast<uint32_t>(at_number(record).count("an atom", 1, max_atoms) - 1);
  impact.step = at_number(record).count("a step", 0, max_steps);
  impact.energy = 1000 * electron_volt * not_negative(record, "an energy in keV");
  if (!std::isfinite(impact.energy)) record.fail("found an energy that overflows, expected less");
  impact.direction = take_direction(at_number(record));
}

void read_pseudo(Draft& draft, Record& record) {
  constexpr auto couplings = std::to_array<Keyword<BoundaryCoupling>>({
      {"langevin-direct", BoundaryCoupling::langevin_and_direct},
      {"lang|evin", BoundaryCoupling::langevin},
      {"gauss|", BoundaryCoupling::gaussian},
      {"direct|", BoundaryCoupling::direct},
  });
  draft.boundary_place = record.place();
  auto& [coupling, width, temperature] = draft.settings.boundary_thermostat.emplace();
  if (!record.empty() && !looks_like_number(record.peek())) {
    coupling = record.choose(couplings).meaning;
  }
  width = raised_to(width, draft, record, size_or_zero(record, "a width in Å"));
  temperature = size_or_zero(record, "a temperature in K");
  if (temperature > 0) temperature = raised_to(1, draft, record, temperature);
}

SurveySchedule take_survey(Record& record) {
  return {unsigned_steps_or(record, 0), unsigned_steps_or(record, 1)};
}

void read_defects(Draft& draft, Record& record) {
  draft.schedule.defects = take_survey(record);
  draft.schedule.defects->distance = size_or_zero(record, "a distance in Å");
  draft.schedule.second_reference = record.accept("extra|");
}

void read_displacements(Draft& draft, Record& record) {
  draft.schedule.displacements = take_survey(record);
  draft.schedule.displacements->distance =
      raised_to(least_displacement, draft, record, size_or_zero(record, "a distance in Å"));
}

void read_msd(Draft& draft, Record& record) { draft.schedule.msd = take_survey(record); }

void read_vaf(Draft& draft, Record& record) {
  const uint64_t interval = unsigned_steps_or(record, 0);
  draft.schedule.vaf = correlation_schedule(interval, unsigned_steps_or(record, 0));
}

template <auto Read>
void unless_off(Draft& draft, Record& record) {
  if (!record.accept("off")) Read(draft, record);
}

constexpr auto directives = std::to_array<Directive>({
    {"metal|", read_metal},
    {"exclu|de", [](Draft& d, Record&) { d.settings.interactions.extended_exclusion = true; }},
    {"rlxtol|", read_relaxation},
    {"minim|ise", read_minimisation<true>},
    {"optim|ise", read_minimisation<false>},
    {"zero|", read_zero},
    {"impact|", read_impact},
    {"pseudo|", read_pseudo},
    {"defe|cts", unless_off<read_defects>},
    {"disp|lacements", unless_off<read_displacements>},
    {"msd|tmp", unless_off<read_msd>},
    {"vaf|", unless_off<read_vaf>},
});

}  // namespace

std::span<const Directive> materials_directives() { return directives; }

void complete_materials(Draft& draft) {
  auto& thermostat = draft.settings.boundary_thermostat;
  if (thermostat && thermostat->temperature == 0) {
    thermostat->temperature = draft.settings.ensemble.temperature;
  }
  if (!draft.schedule.vaf) return;
  draft.schedule.vaf->print = draft.print_vaf;
  draft.schedule.vaf->averaged = draft.average_vaf;
}

}  // namespace tercet::md::dlpoly
