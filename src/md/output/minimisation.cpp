#include "md/output/minimisation.hpp"

#include <fmt/format.h>

#include "md/output/revcon.hpp"

namespace tercet::md::output {
namespace {

const char* name_of(Criterion criterion) {
  switch (criterion) {
    case Criterion::force: return "force";
    case Criterion::energy: return "energy";
    case Criterion::distance: break;
  }
  return "distance";
}

}  // namespace

uint64_t next_minimisation(const Settings& settings, uint64_t step) {
  const uint64_t end = settings.equilibration.steps;
  if (!settings.minimisation || settings.minimisation->interval == 0 || step >= end) return never;
  return step + 1 + (end - step - 1) % settings.minimisation->interval;
}

std::string minimisation_warning(const dlpoly::Job& job, const MinimisationReport& report) {
  if (report.converged) return "";
  const Minimisation& asked = *job.settings.minimisation;
  return fmt::format(
      "the minimisation at step {} stopped after {} passes, with its {} criterion at {:.3g} and a "
      "tolerance of {:g}",
      report.step, report.passes, name_of(asked.criterion), report.reached, asked.tolerance);
}

std::string minimisation_lines(const dlpoly::Job& job, const MinimisationReport& report) {
  const Minimisation& asked = *job.settings.minimisation;
  const double unit = size_of(job.energy_unit);
  const std::string text = fmt::format(
      "Minimised "
      "{:8}{:>10}{:>10}{:>18}{:>18}{:>14}{:>14}\n{:28}{:10}{:18.8E}{:18.8E}{:14.4E}{:14.4E}\n",
      name_of(asked.criterion), "step", "passes", "eng_start", "eng_cfg", "reached", "tolerance",
      report.step, report.passes, report.first_energy / unit, report.energy / unit, report.reached,
      asked.tolerance);
  return report.converged ? text : text + "# warning: " + minimisation_warning(job, report) + '\n';
}

std::string relaxation_lines(const RelaxationTotals& totals) {
  if (totals.relaxations == 0) return "";
  std::string text = fmt::format(
      "# shell relaxation run statistics - force evaluations per relaxation: average {:.2f}, "
      "maximum {}\n",
      static_cast<double>(totals.passes) / static_cast<double>(totals.relaxations),
      totals.most_passes);
  if (totals.ended_by_noise > 0) {
    text += fmt::format(
        "# {} of {} relaxations met the rounding noise of the forces before the tolerance\n",
        totals.ended_by_noise, totals.relaxations);
  }
  return text + '\n';
}

void write_cfgmin(const std::filesystem::path& path, const dlpoly::Job& job, Frame frame,
                  const MinimisationReport& report, int threads) {
  const double unit = size_of(job.energy_unit);
  frame.step = report.passes;
  frame.timestep = report.energy / unit;
  frame.time = report.first_energy / unit;
  frame.velocities = frame.forces = {};
  write_revcon(path, job, frame, threads, 0);
}

}  // namespace tercet::md::output
