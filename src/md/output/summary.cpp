#include "md/output/summary.hpp"

#include <fmt/format.h>

#include "md/output/description.hpp"
#include "md/output/names.hpp"

namespace tercet::md::output {
namespace {

struct Quantity {
  const char* key;
  std::size_t column;
  const char* unit;  ///< null for an energy
};

constexpr std::array quantities{Quantity{"conserved_energy", column::conserved, nullptr},
                                Quantity{"potential_energy", column::potential, nullptr},
                                Quantity{"vdw_energy", column::vdw, nullptr},
                                Quantity{"coulomb_energy", column::coulomb, nullptr},
                                Quantity{"enthalpy", column::enthalpy, nullptr},
                                Quantity{"virial", column::virial, nullptr},
                                Quantity{"temperature", column::temperature, "K"},
                                Quantity{"pressure", column::pressure, "katm"},
                                Quantity{"volume", column::volume, "Å³"}};

std::string_view name_of(Ending ending) {
  return pick(ending, std::array{"completed", "job_time", "signal", "blow_up"});
}

Json tensor(const std::vector<double>& values, std::size_t first) {
  Json rows = Json::array();
  for (std::size_t i = first; i < first + 9; i += 3) {
    rows.push_back({values[i], values[i + 1], values[i + 2]});
  }
  return rows;
}

Json final_values(const Outcome& outcome) {
  const Record& last = outcome.last;
  Json json{{"step", last.step}, {"time", last.time}, {"timestep", outcome.timestep}};
  for (const Quantity& quantity : quantities) json[quantity.key] = last.values[quantity.column];
  json["pressure_tensor"] = tensor(last.values, column::pressure_tensor);
  return json;
}

Json average_values(const std::vector<std::string>& types, const Averages& averages) {
  Json json{
      {"steps", averages.steps()}, {"time", averages.duration()}, {"samples", averages.samples()}};
  const std::vector<double> rms = averages.fluctuations();
  for (const Quantity& quantity : quantities) {
    json[quantity.key] = {{"mean", averages.means()[quantity.column]},
                          {"rms", rms[quantity.column]}};
  }
  json["energy_drift"] = averages.slope(column::conserved);
  json["pressure_tensor"] = {{"mean", tensor(averages.means(), column::pressure_tensor)},
                             {"rms", tensor(rms, column::pressure_tensor)}};
  for (std::size_t type = 0; type < types.size(); ++type) {
    json["diffusion"][types[type]] = averages.diffusion_coefficient(type);
  }
  return json;
}

double atom_steps_per_second(const dlpoly::Job& job, const Outcome& outcome) {
  return static_cast<double>(atom_count(job.system.field)) * outcome.steps_per_second();
}

}  // namespace

std::string summary_text(const dlpoly::Job& job, const Setup& setup, const Outcome& outcome) {
  const Json averages =
      outcome.averages ? average_values(job.system.field.types, *outcome.averages) : Json();
  return json_text(
      summary_of("md",
                 {{"units", units_of(job)},
                  {"inputs", description_of(job)},
                  {"device", json_of(setup.device)},
                  {"precision", output::name_of(job.settings.precision)},
                  {"timings",
                   {{"setup", outcome.setup_seconds},
                    {"steps", outcome.step_seconds},
                    {"total", outcome.total_seconds}}},
                  {"rate",
                   {{"ms_per_step", outcome.ms_per_step()},
                    {"ns_per_day", outcome.ns_per_day()},
                    {"atom_steps_per_second", atom_steps_per_second(job, outcome)}}},
                  {"warnings", job.warnings},
                  {"ending", {{"reason", name_of(outcome.ending)}, {"message", outcome.message}}},
                  {"steps", outcome.steps},
                  {"degrees_of_freedom", setup.degrees_of_freedom.total},
                  {"skin", setup.skin},
                  {"domains", json_of(setup.domains)},
                  {"list_builds", outcome.list_builds},
                  {"device_bytes", outcome.device_bytes},
                  {"results", {{"final", final_values(outcome)}, {"averages", averages}}}},
                 setup.appendix));
}

std::string report(const dlpoly::Job& job, const Outcome& outcome) {
  const auto& averages = outcome.averages;
  std::string text =
      fmt::format("{} atoms, step {}, {:.6g} ps\n\n{:18}{:>16}", atom_count(job.system.field),
                  outcome.last.step, outcome.last.time, "", "final");
  text += averages ? fmt::format("{:>16}{:>12}\n", "mean", "r.m.s.") : "\n";
  for (const Quantity& quantity : quantities) {
    std::string label = quantity.key;
    std::ranges::replace(label, '_', ' ');
    text += fmt::format("{:18}{:16.8g}", label, outcome.last.values[quantity.column]);
    if (averages) {
      text += fmt::format("{:16.8g}{:12.4g}", averages->means()[quantity.column],
                          averages->fluctuations()[quantity.column]);
    }
    text += fmt::format(
        "  {}\n", quantity.unit != nullptr ? quantity.unit : output::name_of(job.energy_unit));
  }
  if (outcome.steps == 0) return text;
  return text +
         fmt::format("\n{:.4g} ms per step, {:.4g} ns per day, {:.3g} atom-steps per second\n",
                     outcome.ms_per_step(), outcome.ns_per_day(),
                     atom_steps_per_second(job, outcome));
}

}  // namespace tercet::md::output
