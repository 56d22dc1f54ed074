// The cutoffs, from CONTROL, the potentials' ranges and the cell.
#include <algorithm>

#include "md/dlpoly/job_stages.hpp"

namespace tercet::md::dlpoly {
namespace {

/// 0 for the forms that end at the cutoff, wherever it is.
double range_of(const Metal& metal) {
  double range = 0;
  for (const MetalPair& pair : metal.pairs) {
    const auto& p = pair.parameters;
    if (metal.form == MetalForm::finnis_sinclair) range = std::max({range, p[3], p[5]});
    if (metal.form == MetalForm::extended_finnis_sinclair) range = std::max({range, p[5], p[7]});
    range = std::max(range, pair.energy.last);
    for (const auto& [here, there] : pair.densities)
      range = std::max({range, here.last, there.last});
  }
  return range;
}

double range_of(const Tersoff& tersoff) {
  double range = 0;
  for (const TersoffType& type : tersoff.types) range = std::max(range, type.outer);
  return range;
}

void raise_cutoff(Job& job, double to, std::string_view reason) {
  double& cutoff = job.settings.interactions.cutoff;
  if (to <= cutoff) return;
  if (cutoff > 0 && to > cutoff + 1e-5) {
    warn(job, "{}: the cutoff of {:g} Å is raised to {}, {:g} Å", name_of(job, job.control), cutoff,
         reason, to);
  }
  cutoff = to;
}

/// Beyond the ranges Tercet needs nothing. It follows DL_POLY 5 there if the cell allows, because
/// electrostatics and the RDF end at the cutoff.
void raise_for_potentials(Job& job, std::optional<Dialect> dialect, double bond_reach) {
  const ManyBody& many_body = job.system.field.many_body;
  const auto fits = [&](double cutoff) {
    return dialect != Dialect::classic && cutoff < half_periodic_width(job.system.configuration);
  };
  raise_cutoff(job, range_of(many_body.metal), "the range of the metal");
  const double tersoff = range_of(many_body.tersoff);
  if (fits(2 * tersoff)) raise_cutoff(job, 2 * tersoff, "twice Tersoff's range, as in DL_POLY 5");
  raise_cutoff(job, tersoff, "Tersoff's range");
  if (fits(bond_reach)) raise_cutoff(job, bond_reach, "the end of the bonds' tables");
}

/// A cutoff of 0 becomes the largest of its block, or else half the main one.
template <class Entry>
void settle_own_cutoffs(const Job& job, std::vector<Entry>& entries, std::string_view block) {
  const double main = job.settings.interactions.cutoff;
  double largest = 0;
  for (const Entry& entry : entries) largest = std::max(largest, entry.cutoff);
  if (largest > main) {
    refuse("{}: found a {} cutoff of {:g} Å, expected at most the {:g} Å of {}",
           name_of(job, job.files.field), block, largest, main, name_of(job, job.control));
  }
  for (Entry& entry : entries) {
    if (entry.cutoff == 0) entry.cutoff = largest > 0 ? largest : main / 2;
  }
}

/// All pairs of mbpc share the largest α and r0.
void settle_perturbation(Metal& metal, double cutoff) {
  if (metal.form != MetalForm::perturbation) return;
  for (const auto& [place, usual] : {std::pair{3U, 20.0}, {4U, std::min(1.5, cutoff / 5)}}) {
    double largest = 0;
    for (const MetalPair& pair : metal.pairs)
      largest = std::max(largest, pair.parameters.at(place));
    for (MetalPair& pair : metal.pairs) pair.parameters.at(place) = largest > 0 ? largest : usual;
  }
}

}  // namespace

void settle_cutoffs(Job& job, const Control& control, std::optional<Dialect> dialect,
                    TableReach reach) {
  const double& cutoff = job.settings.interactions.cutoff;
  double& vdw_cutoff = job.settings.interactions.vdw_cutoff;
  const double given = cutoff;
  if (given == 0) raise_cutoff(job, std::min(vdw_cutoff, reach.vdw), {});
  raise_for_potentials(job, dialect, reach.bonds);
  // DL_POLY's two styles differ in which of the two is the default.
  if (given > 0 && (vdw_cutoff == 0 || job.system.field.vdw.empty())) {
    vdw_cutoff = control.new_style ? given : cutoff;
  }
  if (vdw_cutoff > reach.vdw) {
    warn(job, "{}: the tables end at {:g} Å, so the vdw cutoff is lowered from {:g} Å",
         name_of(job, job.files.table), reach.vdw, vdw_cutoff);
    vdw_cutoff = reach.vdw;
  }
  raise_cutoff(job, vdw_cutoff, "the vdw cutoff");

  ManyBody& many_body = job.system.field.many_body;
  settle_own_cutoffs(job, many_body.three_body, "tbp");
  settle_own_cutoffs(job, many_body.four_body, "fbp");
  settle_perturbation(many_body.metal, cutoff);
}

double half_periodic_width(const Configuration& configuration) {
  if (configuration.boundary == Boundary::none) return infinity;
  Mat3d cell = configuration.cell;
  const bool slab = configuration.boundary == Boundary::slab;
  if (slab) cell.z = normalized(cross(cell.x, cell.y));
  const Vec3d widths = widths_of(cell);
  return std::min({widths.x, widths.y, slab ? infinity : widths.z}) / 2;
}

void check_cutoff_fits(Job& job, const Control& control) {
  const double half_width = half_periodic_width(job.system.configuration);
  const double cutoff = job.settings.interactions.cutoff;
  if (cutoff < half_width) return;
  job.replicates_only = job.settings.last_step == 0 && job.nfold != Job{}.nfold;
  if (job.replicates_only) return;
  const bool raised = cutoff > control.settings.interactions.cutoff &&
                      cutoff > control.settings.interactions.vdw_cutoff;
  refuse(
      "{}: found a cutoff of {:g} Å{}, expected less than {:g} Å, half the smallest width of the "
      "cell in {}",
      control.cutoff_place, cutoff, raised ? " (the range of the many-body terms)" : "", half_width,
      name_of(job, job.files.config));
}

}  // namespace tercet::md::dlpoly
