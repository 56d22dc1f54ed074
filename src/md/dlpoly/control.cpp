#include "md/dlpoly/control.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "md/dlpoly/control_styles.hpp"
#include "md/dlpoly/numbers.hpp"

namespace tercet::md::dlpoly {
namespace {

/// An old-style title may begin with the word "title" too, but only that style has `finish`.
bool is_new_style(const std::filesystem::path& path) {
  TextFile file(path);
  std::optional<Record> record = Record::next(file);
  const std::string first = describe(record ? record->peek() : "");
  const bool titled = record && record->accept("title");
  while ((record = Record::next(file))) {
    if (record->accept("finish|")) return false;
  }
  if (titled) return true;
  file.fail_at_end("'finish' for the old style; the new style begins with 'title', not " + first);
}

void check_temperature(const Control& control) {
  const Ensemble& ensemble = control.settings.ensemble;
  const bool holds_given_speeds =
      ensemble.coupling == Coupling::evans &&
      (control.restart == Restart::keep_velocities || control.restart == Restart::continued);
  if (ensemble.temperature > 0 || ensemble.coupling == Coupling::none || holds_given_speeds) return;
  throw InputError(fmt::format(
      "{}: found a thermostat and a temperature of 0 K or none, expected a temperature above 0",
      control.ensemble_place));
}

/// Only a barostat that may change every edge and angle can follow a pressure tensor.
void settle_pressure(Control& control) {
  Ensemble& ensemble = control.settings.ensemble;
  if (ensemble.kind == EnsembleKind::nst && ensemble.freedom == CellFreedom::all) return;
  const Mat3d excess = ensemble.pressure - scalar_matrix(ensemble.pressure.x.x);
  if (norm(excess.x) + norm(excess.y) + norm(excess.z) == 0) return;
  ensemble.pressure = scalar_matrix(trace(ensemble.pressure) / 3);
  if (!ensemble.has_barostat()) return;
  control.warnings.push_back(
      fmt::format("{}: this barostat takes a scalar pressure, so it uses a third of the tensor's "
                  "trace",
                  control.ensemble_place));
}

void settle_variable_timestep(Settings& settings, std::string_view file) {
  if (!settings.variable_timestep) return;
  const VariableTimestep& limits = *settings.variable_timestep;
  // With a narrower window, halving the step could lead straight to doubling it.
  if (limits.most_move < 2.5 * limits.least_move) {
    throw InputError(fmt::format(
        "{}: variable timestep: found a longest move (maxdis) of {:g} and a shortest (mindis) of "
        "{:g}, expected a ratio of 2.5 or more",
        file, limits.most_move, limits.least_move));
  }
  settings.timestep = std::min(settings.timestep, limits.longest);
}

void warn_of_idle_quench(Control& control, std::string_view file) {
  const Equilibration& equilibration = control.settings.equilibration;
  if (equilibration.zero_interval == 0 || equilibration.steps > 0) return;
  control.warnings.push_back(fmt::format(
      "{}: zero-temperature dynamics acts only during equilibration, which has no steps", file));
}

void settle_schedule(Control& control, std::string_view file) {
  Schedule& schedule = control.schedule;
  schedule.stack_size = std::max(schedule.stack_size, Schedule{}.stack_size);
  if (schedule.trajectory && schedule.trajectory->interval == 0) schedule.trajectory->interval = 1;
  for (auto* const survey : {&schedule.defects, &schedule.displacements, &schedule.msd}) {
    if (*survey && (*survey)->interval == 0) (*survey)->interval = 1;
  }
  if (schedule.rdf && schedule.rdf->interval == 0) schedule.rdf.reset();
  if (schedule.zdensity && schedule.zdensity->interval == 0) schedule.zdensity.reset();
  if (schedule.seconds_allowed > 0) return;
  schedule.seconds_allowed = 0;
  control.warnings.push_back(fmt::format(
      "{}: the job time is no longer than the close time, so the run stops at once", file));
}

}  // namespace

Control read_control(const std::filesystem::path& path, std::optional<uint64_t> steps) {
  TextFile file(path);
  Control control =
      is_new_style(path) ? read_new_control(file, steps) : read_old_control(file, steps);
  check_temperature(control);
  settle_pressure(control);
  settle_variable_timestep(control.settings, file.name());
  warn_of_idle_quench(control, file.name());
  settle_schedule(control, file.name());
  return control;
}

}  // namespace tercet::md::dlpoly
