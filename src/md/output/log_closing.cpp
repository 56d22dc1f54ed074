#include <fmt/format.h>

#include "core/io/encoding.hpp"
#include "core/io/text.hpp"
#include "md/output/log.hpp"
#include "md/output/minimisation.hpp"
#include "md/output/terms.hpp"
#include "md/output/vafdat.hpp"

namespace tercet::md::output {
namespace {

/// Means and their fluctuations, by column.
struct Spread {
  std::vector<double> mean, rms;

  [[nodiscard]] std::string line(std::string_view label, std::size_t i) const {
    return fmt::format("{:23}{:12.4E}      r.m.s. fluctuations:  {:12.4E}\n", label, mean[i],
                       rms[i]);
  }

  [[nodiscard]] std::string rms_row(std::size_t i) const {
    return fmt::format("     {:12.4E}{:12.4E}{:12.4E}\n", rms[i], rms[i + 1], rms[i + 2]);
  }
};

std::string pressure_tensor(const Spread& s, std::string_view kind) {
  std::string text =
      fmt::format("\nPressure tensor:\n{:>38}{:>41}\n",
                  fmt::format("{} pressure tensor  (katms)", kind), "r.m.s. fluctuations");
  for (std::size_t i = column::pressure_tensor; i < column::displacements; i += 3) {
    text += fmt::format("  {:12.4E}{:12.4E}{:12.4E}{}", s.mean[i], s.mean[i + 1], s.mean[i + 2],
                        s.rms_row(i));
  }
  return text + fmt::format("  trace/3  {:12.4E}\n\n", s.mean[column::pressure]);
}

std::string diffusion(const std::vector<std::string>& types, const Outcome& outcome) {
  std::string text =
      "Approximate 3D Diffusion Coefficients and square root of MSDs:\n"
      "      atom  DC (10^-9 m^2 s^-1)      Sqrt[MSD] (Ang)\n";
  for (std::size_t type = 0; type < types.size(); ++type) {
    text += fmt::format("  {:8}{:21.4E}{:21.4E}\n", as_utf8(types[type]),
                        outcome.averages->diffusion_coefficient(type),
                        sqrt(outcome.last.values[column::displacements + type]));
  }
  return text + '\n';
}

std::string cell(const Columns& columns, const Spread& s) {
  std::string text = fmt::format("{:65}r.m.s. fluctuations\n", "Average cell vectors     (Angs)");
  for (std::size_t i = columns.cell(); i < columns.pressure_volume(); i += 3) {
    text += fmt::format("{:20.10f}{:20.10f}{:20.10f}{}", s.mean[i], s.mean[i + 1], s.mean[i + 2],
                        s.rms_row(i));
  }
  const auto add = [&](std::string_view label, std::size_t i) {
    text += fmt::format("# Average {}\n{:12.4E}{:12.4E}\n", label, s.mean[i], s.rms[i]);
  };
  if (columns.has_area()) add("surface area and fluctuations (Angs^2)", columns.area());
  if (columns.has_tensions()) {
    add("surface tension and fluctuations in x (dyn/cm)", columns.tensions());
    add("surface tension and fluctuations in y (dyn/cm)", columns.tensions() + 1);
  }
  return text + '\n';
}

std::string with_averages(const dlpoly::Job& job, const Outcome& outcome) {
  const Averages& averages = *outcome.averages;
  const Spread spread{averages.means(), averages.fluctuations()};
  const Columns columns(job);
  std::string text = fmt::format(
      "# Energies were evaluated on {} of the steps averaged below. Each such sample counts for\n"
      "# the steps since the one before.\n"
      "run terminated after {:9} steps ( {:9.3f} ps), final averages calculated over {:8} steps "
      "( {:9.3f} ps)\n",
      averages.samples(), outcome.last.step, outcome.last.time, averages.steps(),
      averages.duration());
  text += table_averages(averages, outcome.total_seconds);
  text += spread.line("Extended energy:", column::bath_energy);
  if (columns.has_cell()) text += spread.line("<P*V> term:", columns.pressure_volume());
  text += table_rule() + pressure_tensor(spread, "Average");
  text += diffusion(job.system.field.types, outcome);
  return columns.has_cell() ? text + cell(columns, spread) : text;
}

std::string without_averages(const Outcome& outcome) {
  const Record& last = outcome.last;
  const std::string line =
      outcome.steps == 0
          ? "# dry run terminated\n"
          : fmt::format("# run terminated after {:9} steps ( {:9.3f} ps), in equilibration\n",
                        last.step, last.time);
  return line + pressure_tensor({last.values, std::vector<double>(last.values.size())}, "Final");
}

std::string terms_table(const dlpoly::Job& job, const Track& track) {
  const std::vector<Quantity> terms = terms_of(job.system.field);
  if (terms.empty()) return "";
  std::string text = fmt::format("# {:20}{:>16}", "terms by themselves", "final");
  if (track.has_averages()) text += fmt::format("{:>16}{:>16}", "average", "r.m.s.");
  for (const auto& [key, column, unit] : terms) {
    text += fmt::format("\n# {:20}{:16.7E}", key, track.last.values[column]);
    if (!track.has_averages()) continue;
    text += fmt::format("{:16.7E}{:16.7E}", track.averages->means()[column],
                        track.averages->fluctuations()[column]);
  }
  return text + "\n\n";
}

std::string last_defects(const DefectHistory& history) {
  if (history.records.empty()) return "";
  const DefectRecord& last = history.records.back();
  std::string text = fmt::format("# defects against {} at step {} ({:.5f} ps):\n",
                                 printable(history.reference), last.step, last.time);
  for (std::size_t k = 0; k < defect_labels.size(); ++k)
    text += fmt::format("# {:20}{:16}\n", defect_labels.at(k), last.counts.at(k));
  return text + '\n';
}

std::string frames_line(std::string_view what, uint64_t frames) {
  if (frames == 0) return "";
  return fmt::format("# {}:\n# calculated using {:8} configurations\n", what, frames);
}

}  // namespace

std::string log_closing(const dlpoly::Job& job, const Outcome& outcome) {
  std::string text = "\n";
  if (outcome.ending != Ending::completed) {
    text += fmt::format("# {}: {}\n\n", outcome.ending == Ending::blow_up ? "error" : "stopped",
                        printable(outcome.message));
  }
  // Scripts take "run terminated" for success.
  if (outcome.ending != Ending::blow_up) {
    text += outcome.averages ? with_averages(job, outcome) : without_averages(outcome);
    text += terms_table(job, outcome.terms);
  }
  text += relaxation_lines(outcome.relaxation);
  const auto& [defects, vaf] = outcome.findings;
  for (const DefectHistory& history : defects) text += last_defects(history);
  if (vaf.origins > 0 && job.schedule.vaf->print) text += vaf_table(job, vaf) + '\n';
  text += frames_line("radial distribution functions", outcome.rdf_frames);
  text += frames_line("z density profiles", outcome.zdensity_frames);
  if (outcome.steps > 0) {
    text += fmt::format("Loop of {} steps ran for {:.3f} s, which is about {:.4E} s per step\n",
                        outcome.steps, outcome.step_seconds, outcome.ms_per_step() / 1e3);
  }
  return text + fmt::format("time elapsed since job start: {:12.3f} sec\n", outcome.total_seconds);
}

}  // namespace tercet::md::output
