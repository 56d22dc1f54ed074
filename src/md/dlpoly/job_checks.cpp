// What shells, restraints and radiation damage ask of the rest of a job.
#include <algorithm>

#include "md/dlpoly/control_styles.hpp"
#include "md/dlpoly/job_stages.hpp"

namespace tercet::md::dlpoly {
namespace {

/// Why a site does not move by its own velocity; empty if it does.
std::string_view hindrance_of(const Molecule& molecule, uint32_t site) {
  if (molecule.sites[site].frozen) return "frozen";
  for (const auto& body : molecule.rigid_bodies) {
    if (std::ranges::count(body, site) > 0) return "in a rigid body";
  }
  return std::ranges::count(molecule.shells, site, &Shell::shell) > 0 ? "a shell" : "";
}

/// Calls `visit(atom, molecule, site)` once for each site that has a copy in a range of atoms.
template <class Visit>
void for_each_site_among(const ForceField& field, uint64_t first, uint64_t last, Visit visit) {
  uint64_t start = 0;
  for (const Molecule& molecule : field.molecules) {
    const uint64_t sites = molecule.sites.size();
    const uint64_t from = std::max(first, start);
    const uint64_t end = std::min({last + 1, start + molecule.copies * sites, from + sites});
    for (uint64_t atom = from; atom < end; ++atom) {
      visit(atom, molecule, static_cast<uint32_t>((atom - start) % sites));
    }
    start += molecule.copies * sites;
  }
}

void check_impact(const Job& job, const Control& control) {
  if (!job.settings.impact) return;
  const uint32_t struck = job.settings.impact->atom;
  const std::size_t atoms = atom_count(job.system.field);
  if (struck >= atoms) {
    refuse("{}: found an impact on atom {}, expected one from 1 to {}", control.impact_place,
           struck + 1, atoms);
  }
  for_each_site_among(job.system.field, struck, struck,
                      [&](uint64_t atom, const Molecule& molecule, uint32_t site) {
                        const std::string_view hindrance = hindrance_of(molecule, site);
                        if (hindrance.empty()) return;
                        refuse("{}: found an impact on atom {}, which is {}; expected a free atom",
                               control.impact_place, atom + 1, hindrance);
                      });
}

void settle_boundary_layer(Job& job, const Control& control) {
  if (!job.settings.boundary_thermostat) return;
  double& width = job.settings.boundary_thermostat->width;
  const Vec3d widths = widths_of(job.system.configuration.cell);
  // Only DL_POLY's old style keeps the layers to half of the cell.
  const double limit = std::min({widths.x, widths.y, widths.z}) / (control.new_style ? 2 : 4);
  if (width < limit) return;
  const double least = BoundaryThermostat{}.width;
  if (control.new_style || least >= limit) {
    refuse("{}: found a layer of {:g} Å, expected less than {:g} Å for the cell in {}",
           control.boundary_place, width, limit, name_of(job, job.files.config));
  }
  warn(job, "{}: {:g} Å is a quarter of the cell's width or more, so the layer is {:g} Å",
       control.boundary_place, width, least);
  width = least;
}

void settle_defect_distance(Job& job) {
  double& distance = job.schedule.defects->distance;
  const double cutoff = job.settings.interactions.cutoff;
  const double least = std::min(0.3, cutoff / 3);
  const double most = std::min(3.5, cutoff / 2);
  if (distance >= least && distance <= most) return;
  const double usual = std::min(usual_survey_distance, cutoff / 3);
  if (distance > 0) {
    warn(job, "{}: the defects' distance of {:g} Å is outside {:g} to {:g} Å, so {:g} Å is used",
         name_of(job, job.control), distance, least, most, usual);
  }
  distance = usual;
}

/// The range of atoms that starts at parameter `at` must have a centre of mass.
void check_mass(const ForceField& field, std::size_t at, std::string_view place) {
  const auto first = static_cast<uint64_t>(field.external->parameters.at(at));
  const auto last = static_cast<uint64_t>(field.external->parameters.at(at + 1));
  double mass = 0;
  for_each_site_among(field, first, last, [&](uint64_t, const Molecule& molecule, uint32_t site) {
    mass += molecule.sites[site].mass;
  });
  if (mass > 0) return;
  refuse("{}: found no mass in atoms {} to {}, expected some", place, first + 1, last + 1);
}

void settle_piston(Job& job, std::string_view place) {
  Ensemble& ensemble = job.settings.ensemble;
  if (ensemble.kind != EnsembleKind::nve) {
    refuse("{}: found a piston and a thermostat, expected the NVE ensemble", place);
  }
  const auto& p = job.system.field.external->parameters;
  for_each_site_among(job.system.field, static_cast<uint64_t>(p[0]), static_cast<uint64_t>(p[1]),
                      [&](uint64_t atom, const Molecule& molecule, uint32_t site) {
                        const std::string_view hindrance = hindrance_of(molecule, site);
                        if (hindrance.empty()) return;
                        refuse("{}: found that atom {} is {}, expected a piston of free atoms",
                               place, atom + 1, hindrance);
                      });
  if (!ensemble.fixed_centre_of_mass) return;
  ensemble.fixed_centre_of_mass = false;
  warn(job, "{}: a piston moves the centre of mass, so that is set free as by 'no vom'", place);
}

}  // namespace

void settle_materials(Job& job, const Control& control) {
  const std::vector<Molecule>& molecules = job.system.field.molecules;
  if (std::ranges::all_of(molecules, [](const Molecule& m) { return m.shells.empty(); })) {
    job.settings.interactions.extended_exclusion = false;
  }
  if (job.replicates_only) return;
  const double half_width = half_periodic_width(job.system.configuration);
  for (const Molecule& molecule : molecules) {
    if (!molecule.pmf || molecule.pmf->length < half_width) continue;
    refuse("{}: found a PMF length of {:g} Å, expected less than {:g} Å, half the cell's width",
           name_of(job, job.files.field), molecule.pmf->length, half_width);
  }
  check_impact(job, control);
  settle_boundary_layer(job, control);
  if (job.schedule.defects && !control.new_style) settle_defect_distance(job);
}

void settle_external_field(Job& job, std::string_view place) {
  const ForceField& field = job.system.field;
  if (!field.external) return;
  const FieldForm form = field.external->form;
  const Boundary boundary = job.system.configuration.boundary;
  const auto require_boundary = [&](bool holds, std::string_view expected) {
    if (holds) return;
    refuse("{}: found this field with imcon {}, expected imcon {}", place,
           static_cast<int>(boundary), expected);
  };
  if (form == FieldForm::oscillating_shear || form == FieldForm::piston) {
    require_boundary(boundary == Boundary::cubic || boundary == Boundary::orthorhombic,
                     "1 or 2, and no barostat that shears the cell");
  }
  if (form == FieldForm::continuous_shear) require_boundary(boundary == Boundary::slab, "6");
  if (form == FieldForm::piston) settle_piston(job, place);
  if (form == FieldForm::restrained_centre || form == FieldForm::umbrella) {
    check_mass(field, 0, place);
  }
  if (form == FieldForm::umbrella) check_mass(field, 2, place);
}

}  // namespace tercet::md::dlpoly
