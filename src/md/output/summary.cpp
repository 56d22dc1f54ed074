#include "md/output/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/encoding.hpp"
#include "core/io/text.hpp"
#include "md/output/description.hpp"
#include "md/output/names.hpp"
#include "md/output/terms.hpp"
#include "md/output/vafdat.hpp"

namespace tercet::md::output {
namespace {

constexpr std::array quantities{Quantity{"conserved_energy", column::conserved, nullptr},
                                Quantity{"potential_energy", column::potential, nullptr},
                                Quantity{"vdw_energy", column::vdw, nullptr},
                                Quantity{"coulomb_energy", column::coulomb, nullptr},
                                Quantity{"enthalpy", column::enthalpy, nullptr},
                                Quantity{"virial", column::virial, nullptr},
                                Quantity{"temperature", column::temperature, "K"},
                                Quantity{"pressure", column::pressure, "katm"},
                                Quantity{"volume", column::volume, "Å³"}};

struct Reported {
  Quantity quantity;
  double last = 0, mean = 0, rms = 0;
};

/// A term by itself takes the place of a column of STATIS that has the same key.
std::vector<Reported> reported(const dlpoly::Job& job, const Outcome& outcome) {
  std::vector<Reported> all;
  const auto add = [&](Quantity quantity, const Record& last,
                       const std::optional<Averages>& averages) {
    Reported line{quantity, last.values[quantity.column]};
    if (outcome.averages) {
      line.mean = averages->means()[quantity.column];
      line.rms = averages->fluctuations()[quantity.column];
    }
    const auto same = std::ranges::find_if(all, [&](const Reported& other) {
      return std::string_view(other.quantity.key) == quantity.key;
    });
    (same == all.end() ? all.emplace_back() : *same) = line;
  };
  for (const Quantity& quantity : quantities) add(quantity, outcome.last, outcome.averages);
  for (const Quantity& term : terms_of(job.system.field))
    add(term, outcome.terms.last, outcome.terms.averages);
  return all;
}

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

Json final_values(const dlpoly::Job& job, const Outcome& outcome) {
  const Record& last = outcome.last;
  Json json{{"step", last.step}, {"time", last.time}, {"timestep", outcome.timestep}};
  for (const Reported& line : reported(job, outcome)) json[line.quantity.key] = line.last;
  json["pressure_tensor"] = tensor(last.values, column::pressure_tensor);
  return json;
}

Json average_values(const dlpoly::Job& job, const Outcome& outcome) {
  const std::vector<std::string>& types = job.system.field.types;
  const Averages& averages = *outcome.averages;
  Json json{
      {"steps", averages.steps()}, {"time", averages.duration()}, {"samples", averages.samples()}};
  const std::vector<double> rms = averages.fluctuations();
  for (const Reported& line : reported(job, outcome))
    json[line.quantity.key] = {{"mean", line.mean}, {"rms", line.rms}};
  json["energy_drift"] = averages.slope(column::conserved);
  json["pressure_tensor"] = {{"mean", tensor(averages.means(), column::pressure_tensor)},
                             {"rms", tensor(rms, column::pressure_tensor)}};
  for (std::size_t type = 0; type < types.size(); ++type) {
    json["diffusion"][types[type]] = averages.diffusion_coefficient(type);
  }
  return json;
}

Json defect_values(const DefectHistory& history) {
  Json json{{"reference", history.reference}, {"step", Json::array()}, {"time", Json::array()}};
  for (const char* label : defect_labels) json[label] = Json::array();
  for (const DefectRecord& record : history.records) {
    json["step"].push_back(record.step);
    json["time"].push_back(record.time);
    for (std::size_t k = 0; k < defect_labels.size(); ++k)
      json[defect_labels.at(k)].push_back(record.counts.at(k));
  }
  return json;
}

Json vaf_values(const ForceField& field, const Correlation& vaf) {
  Json json{{"origins", vaf.origins}, {"time", vaf.lag(vaf.points() - 1)}};
  const std::vector<double> at_origin = mean_square_velocities(field, vaf);
  const std::vector<double> diffusion = diffusion_coefficients(field, vaf);
  for (std::size_t type = 0; type < field.types.size(); ++type) {
    json["mean_square_velocity"][field.types[type]] = at_origin[type];
    json["diffusion"][field.types[type]] = diffusion[type];
  }
  return json;
}

Json results_of(const dlpoly::Job& job, const Outcome& outcome) {
  Json json{{"final", final_values(job, outcome)},
            {"averages", outcome.averages ? average_values(job, outcome) : Json()}};
  const auto& [defects, vaf] = outcome.findings;
  for (std::size_t k = 0; k < defects.size(); ++k)
    json[k == 0 ? "defects" : "defects1"] = defect_values(defects[k]);
  if (vaf.origins > 0) json["vaf"] = vaf_values(job.system.field, vaf);
  return json;
}

std::string defect_lines(const Findings& findings) {
  std::string text;
  for (const auto& [reference, records] : findings.defects) {
    if (records.empty()) continue;
    text += fmt::format("\nFrenkel pairs against {} at step {}: {}\n", printable(reference),
                        records.back().step, records.back().frenkel_pairs());
  }
  return text;
}

double atom_steps_per_second(const dlpoly::Job& job, const Outcome& outcome) {
  return static_cast<double>(atom_count(job.system.field)) * outcome.steps_per_second();
}

/// Names keep their bytes in a job, since those are what checkpoints compare.
Json in_utf8(const Json& json) {
  if (json.is_string()) return as_utf8(json.get<std::string>());
  if (!json.is_structured()) return json;
  Json valid(json.type());
  for (const auto& [key, item] : json.items())
    (json.is_object() ? valid[as_utf8(key)] : valid.emplace_back()) = in_utf8(item);
  return valid;
}

}  // namespace

std::string summary_text(const dlpoly::Job& job, const Setup& setup, const Outcome& outcome) {
  std::vector<std::string> warnings = job.warnings;
  warnings.insert(warnings.end(), outcome.warnings.begin(), outcome.warnings.end());
  return json_text(in_utf8(
      summary_of("md",
                 {{"units", units_of(job)},
                  {"inputs", description_of(job)},
                  {"device", json_of(setup.device)},
                  {"precision", name_of(job.settings.precision)},
                  {"timings",
                   {{"setup", outcome.setup_seconds},
                    {"steps", outcome.step_seconds},
                    {"total", outcome.total_seconds}}},
                  {"rate",
                   {{"ms_per_step", outcome.ms_per_step()},
                    {"ns_per_day", outcome.ns_per_day()},
                    {"atom_steps_per_second", atom_steps_per_second(job, outcome)}}},
                  {"warnings", warnings},
                  {"ending", {{"reason", name_of(outcome.ending)}, {"message", outcome.message}}},
                  {"steps", outcome.steps},
                  {"degrees_of_freedom", setup.degrees_of_freedom.total},
                  {"skin", setup.skin},
                  {"domains", json_of(setup.domains)},
                  {"list_builds", outcome.list_builds},
                  {"device_bytes", outcome.device_bytes},
                  {"results", results_of(job, outcome)}},
                 setup.appendix)));
}

std::string report(const dlpoly::Job& job, const Outcome& outcome) {
  const auto& averages = outcome.averages;
  std::string text =
      fmt::format("{} atoms, step {}, {:.6g} ps\n\n{:18}{:>16}", atom_count(job.system.field),
                  outcome.last.step, outcome.last.time, "", "final");
  text += averages ? fmt::format("{:>16}{:>12}\n", "mean", "r.m.s.") : "\n";
  for (const auto& [quantity, last, mean, rms] : reported(job, outcome)) {
    std::string label = quantity.key;
    std::ranges::replace(label, '_', ' ');
    text += fmt::format("{:18}{:16.8g}", label, last);
    if (averages) text += fmt::format("{:16.8g}{:12.4g}", mean, rms);
    text += fmt::format(
        "  {}\n", quantity.unit != nullptr ? quantity.unit : output::name_of(job.energy_unit));
  }
  text += defect_lines(outcome.findings);
  if (outcome.steps == 0) return text;
  return text +
         fmt::format("\n{:.4g} ms per step, {:.4g} ns per day, {:.3g} atom-steps per second\n",
                     outcome.ms_per_step(), outcome.ns_per_day(),
                     atom_steps_per_second(job, outcome));
}

}  // namespace tercet::md::output
