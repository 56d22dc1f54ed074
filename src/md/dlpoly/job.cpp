#include "md/dlpoly/job.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/io/room.hpp"
#include "md/dlpoly/control_styles.hpp"
#include "md/dlpoly/ewald_parameters.hpp"
#include "md/dlpoly/field.hpp"
#include "md/dlpoly/job_stages.hpp"
#include "md/dlpoly/table.hpp"
#include "md/ewald/balance.hpp"
#include "md/restraints/anchors.hpp"
#include "md/units.hpp"

namespace tercet::md::dlpoly {
namespace {

namespace fs = std::filesystem;

void adopt_warnings(Job& job, std::vector<std::string>& warnings) {
  std::ranges::move(warnings, std::back_inserter(job.warnings));
}

fs::path add_input(Job& job, const fs::path& file) {
  return job.inputs.emplace_back(job.folder / file);
}

/// Returns what the job has no place for.
Field load_field(Job& job, const Control& control, std::optional<Dialect> dialect) {
  // Below a million sites memory is no concern, and CONFIG's reader has the better message.
  std::error_code error;
  const std::uintmax_t config_size = fs::file_size(job.folder / job.files.config, error);
  const std::size_t most_sites = 1'000'000 + (error ? 0 : config_size / least_bytes_per_atom);
  Field field = read_field(add_input(job, job.files.field), dialect, most_sites);
  adopt_warnings(job, field.warnings);
  job.field_title = field.title;
  job.energy_unit = field.energy_unit;
  job.nummols_lines = std::move(field.nummols_lines);
  job.schedule.rdf_pairs = std::move(field.rdf_pairs);
  job.system.field = std::move(field.force_field);
  if (!control.vdw) job.system.field.vdw.clear();
  try {
    add_mixed_pairs(job.system.field, control.mixing);
  } catch (const InputError& failure) {
    refuse("{}: {}", name_of(job, job.files.field), failure.what());
  }
  return field;
}

/// Returns the distance that the tables reach.
double load_vdw_tables(Job& job) {
  if (std::ranges::count(job.system.field.vdw, VdwForm::table, &Vdw::form) == 0) return infinity;
  fs::path& table = job.files.table;
  std::error_code error;
  if ((table == "TABLE" || table == "TABVDW") && !fs::exists(job.folder / table, error)) {
    table = fs::exists(job.folder / "TABVDW", error) ? "TABVDW" : "TABLE";
  }
  return read_table(add_input(job, table), job.system.field, size_of(job.energy_unit));
}

TableReach load_tables(Job& job, const Control& control, MetalTableKind metal_kind) {
  ForceField& field = job.system.field;
  const double unit = size_of(job.energy_unit);
  TableReach reach{load_vdw_tables(job)};
  Metal& metal = field.many_body.metal;
  if (!metal.pairs.empty() && metal.form == MetalForm::table) {
    metal.by_root = control.embedding_by_root;
    std::vector<std::string> warnings =
        read_metal_table(add_input(job, job.files.metal_table), field, metal_kind, unit);
    adopt_warnings(job, warnings);
  } else if (!metal.pairs.empty() && control.embedding_by_root) {
    warn(job, "{}: sqrtrho has no effect, as the metal is not tabulated",
         name_of(job, job.control));
  }
  reach.bonds = read_bonded_tables(
      job.files, [&](const fs::path& file) { return add_input(job, file); }, field, unit);
  return reach;
}

void settle_start(Job& job, Restart restart, const Config& config) {
  const std::string file = name_of(job, job.files.config);
  if (restart == Restart::clean) return;
  if (!config.has_velocities) {
    warn(job, "{}: there are no velocities to restart from, so the run starts afresh", file);
    return;
  }
  Settings& settings = job.settings;
  const auto at_rest = [](Vec3d velocity) { return dot(velocity, velocity) < 1e-12; };
  if (settings.ensemble.temperature > 0 && settings.last_step > 0 &&
      !job.ranks.any(!std::ranges::all_of(config.configuration.velocities, at_rest))) {
    warn(job, "{}: the velocities are all zero, so the run starts afresh at {:g} K", file,
         settings.ensemble.temperature);
    return;
  }
  settings.start.velocities =
      restart == Restart::rescale_velocities ? Velocities::rescale : Velocities::keep;
  job.continues = restart == Restart::continued;
  if (!job.continues || !config.position) return;
  settings.start.step = config.position->step;
  settings.start.time = config.position->time;
  if (settings.variable_timestep && config.position->timestep > 0) {
    settings.timestep = std::min(config.position->timestep, settings.variable_timestep->longest);
  }
  end_no_earlier_than_start(job);
}

void load_config(Job& job, const Control& control, std::optional<Dialect> dialect) {
  // Classic never reads the indices.
  const AtomOrder order = dialect == Dialect::classic ? AtomOrder::as_written : control.atom_order;
  Config config = read_config(add_input(job, job.files.config), job.system.field, order,
                              control.restart != Restart::clean, job.ranks);
  adopt_warnings(job, config.warnings);
  settle_start(job, control.restart, config);
  job.config_title = config.title;
  job.system.configuration = std::move(config.configuration);
}

/// An edge along a unit `direction` that encloses the atoms with a cutoff to spare.
Vec3d open_edge(const Job& job, Vec3d direction, Vec3d given) {
  double farthest = 0;
  for (const Vec3d position : job.system.configuration.positions) {
    farthest = std::max(farthest, std::abs(dot(position, direction)));
  }
  farthest = job.ranks.reduced(farthest, comm::Reduction::most);
  const double cutoff = job.settings.interactions.cutoff;
  return std::max({2 * farthest + cutoff, 3 * cutoff, std::abs(dot(given, direction))}) * direction;
}

void settle_cell(Job& job, const Control& control) {
  Boundary& boundary = job.system.configuration.boundary;
  Mat3d& cell = job.system.configuration.cell;
  const Ensemble& ensemble = job.settings.ensemble;
  if (boundary == Boundary::none) {
    cell = {open_edge(job, {1, 0, 0}, cell.x), open_edge(job, {0, 1, 0}, cell.y),
            open_edge(job, {0, 0, 1}, cell.z)};
  } else if (boundary == Boundary::slab) {
    cell.z = open_edge(job, normalized(cross(cell.x, cell.y)), cell.z);
  }
  if (ensemble.has_barostat() && (is_open(boundary))) {
    refuse("{}: found a barostat and imcon {} in {}, expected imcon 1, 2 or 3",
           control.ensemble_place, static_cast<int>(boundary), name_of(job, job.files.config));
  }
  if (ensemble.kind != EnsembleKind::nst) return;
  boundary = std::max(boundary, ensemble.freedom == CellFreedom::all ? Boundary::parallelepiped
                                                                     : Boundary::orthorhombic);
}

void check_nfold(const Job& job) {
  const auto [nx, ny, nz] = job.nfold;
  const Boundary boundary = job.system.configuration.boundary;
  if ((boundary == Boundary::none && std::max({nx, ny, nz}) > 1) ||
      (boundary == Boundary::slab && nz > 1)) {
    refuse("{}: nfold: found copies along an open direction of imcon {}, expected 1 there",
           name_of(job, job.control), static_cast<int>(boundary));
  }
  const double copies = 1. * nx * ny * nz;
  const double atoms = copies * static_cast<double>(atom_count(job.system.field));
  const std::string found =
      fmt::format("{}: nfold: found {:.0f} atoms in the replica", name_of(job, job.control), atoms);
  if (atoms > max_atoms) refuse("{}, expected at most {}", found, max_atoms);
  if (copies == 1) return;
  if (const auto lack = lack_of_room((atoms + copies) * sizeof(Vec3d)))
    refuse("{}, {}", found, *lack);
}

bool has_charges(const ForceField& field) {
  return std::ranges::any_of(field.molecules, [](const Molecule& molecule) {
    return molecule.copies > 0 &&
           std::ranges::any_of(molecule.sites, [](const Site& site) { return site.charge != 0; });
  });
}

void settle_mesh(Job& job, const Control& control) {
  const Configuration& configuration = job.system.configuration;
  const double cutoff = job.settings.interactions.cutoff;
  Electrostatics& ewald = job.settings.interactions.electrostatics;
  const Vec3d widths = widths_of(configuration.cell);
  double total = 1;
  for (int axis = 0; axis < 3; ++axis) {
    uint32_t& points = ewald.grid[static_cast<std::size_t>(axis)];
    const double wanted = control.coulomb_precision
                              ? mesh_points(*control.coulomb_precision, cutoff, widths[axis])
                              : points;
    if (std::isnan(wanted)) {
      refuse("{}: found a precision of {:g}, which gives no mesh; expected a smaller one",
             control.coulomb_place, *control.coulomb_precision);
    }
    total *= wanted;
    if (wanted > max_mesh_size || total > max_mesh_points) {
      refuse(
          "{}: found a mesh too large to hold, expected at most {} points on a side and {} in "
          "all",
          control.coulomb_place, max_mesh_size, max_mesh_points);
    }
    points = next_smooth(static_cast<uint32_t>(std::max<double>(wanted, ewald.spline_order)));
  }
  if (is_open(configuration.boundary)) {
    warn(job,
         "{}: SPME is periodic in three directions, so with imcon {} all interactions, vdw too, "
         "repeat in a box "
         "of {:.4g} x {:.4g} x {:.4g} Å",
         control.coulomb_place, static_cast<int>(configuration.boundary), widths.x, widths.y,
         widths.z);
  }
}

void settle_electrostatics(Job& job, const Control& control) {
  Electrostatics& coulomb = job.settings.interactions.electrostatics;
  if (control.coulomb_off || !has_charges(job.system.field)) {
    coulomb = {};
    return;
  }
  if (coulomb.method == CoulombMethod::none) {
    warn(job, "{}: no electrostatics method is named, so the charges in {} are ignored",
         name_of(job, job.control), name_of(job, job.files.field));
  }
  if (control.coulomb_precision) {
    coulomb.alpha = ewald_alpha(*control.coulomb_precision, job.settings.interactions.cutoff);
    if (!std::isfinite(coulomb.alpha)) {
      refuse("{}: found a precision of {:g}, which gives no alpha; expected a smaller one",
             control.coulomb_place, *control.coulomb_precision);
    }
  }
  if (coulomb.method == CoulombMethod::spme) settle_mesh(job, control);
}

void settle_distributions(Job& job) {
  Schedule& schedule = job.schedule;
  const double cutoff = job.settings.interactions.cutoff;
  for (auto* const distribution : {&schedule.rdf, &schedule.zdensity}) {
    if (!*distribution) continue;
    double& size = (*distribution)->bin_size;
    const double widest = distribution == &schedule.rdf ? cutoff / 4 : infinity;
    if (size >= 1e-5 && size <= widest) continue;
    const double usual = std::min(DistributionSchedule{}.bin_size, widest);
    warn(job, "{}: the bin size of {:g} Å is out of range, so {:g} Å is used",
         name_of(job, job.control), size, usual);
    size = usual;
  }
  if (!schedule.rdf) {
    schedule.rdf_pairs.clear();
    return;
  }
  const auto types = static_cast<uint32_t>(job.system.field.types.size());
  const double bins = std::round(cutoff / schedule.rdf->bin_size);
  if (bins * types * types > 0x1p29) {
    refuse("{}: found {:g} RDF bins for each pair of {} types, expected a larger bin size",
           name_of(job, job.control), bins, types);
  }
  job.settings.rdf.bins = static_cast<uint32_t>(bins);
  if (!schedule.rdf_pairs.empty()) return;
  for (uint32_t a = 0; a < types; ++a) {
    for (uint32_t b = a; b < types; ++b) schedule.rdf_pairs.push_back({a, b});
  }
}

}  // namespace

double size_of(EnergyUnit unit) {
  switch (unit) {
    case EnergyUnit::internal: break;
    case EnergyUnit::ev: return electron_volt;
    case EnergyUnit::kcal: return kcal_per_mol;
    case EnergyUnit::kj: return kj_per_mol;
    case EnergyUnit::kelvin: return boltzmann;
    case EnergyUnit::kev: return 1000 * electron_volt;
  }
  return 1;
}

void end_no_earlier_than_start(Job& job) {
  Settings& settings = job.settings;
  if (settings.start.step == 0 || settings.start.step < settings.last_step) return;
  warn(job,
       "no steps are taken: the restart is at step {}, and the run's length of {} counts from 0",
       settings.start.step, settings.last_step);
  settings.last_step = settings.start.step;
}

UnplacedJob read_unplaced_job(const JobRequest& request) {
  UnplacedJob unplaced{.dialect = request.dialect};
  Job& job = unplaced.job;
  Control& control = unplaced.control;
  job.ranks = request.ranks;
  job.folder = request.folder;
  job.control = request.control;
  control = read_control(add_input(job, job.control), request.steps);
  adopt_warnings(job, control.warnings);
  job.control_title = control.title;
  job.files = control.files;
  job.settings = control.settings;
  job.schedule = control.schedule;
  job.nfold = control.nfold;

  const Field field = load_field(job, control, request.dialect);
  unplaced.reach = load_tables(job, control, field.metal_table);
  unplaced.external_place = field.external_place;
  return unplaced;
}

Job settled(UnplacedJob placed) {
  auto& [job, control, dialect, reach, external_place] = placed;
  settle_cutoffs(job, control, dialect, reach);
  settle_cell(job, control);
  check_nfold(job);
  check_cutoff_fits(job, control);
  settle_materials(job, control);
  settle_external_field(job, external_place);
  settle_electrostatics(job, control);
  settle_distributions(job);
  job.settings.start.tether_anchors = tether_anchors(job.system, job.ranks);
  return std::move(job);
}

Job read_job(const JobRequest& request) {
  UnplacedJob unplaced = read_unplaced_job(request);
  load_config(unplaced.job, unplaced.control, request.dialect);
  return settled(std::move(unplaced));
}

}  // namespace tercet::md::dlpoly
