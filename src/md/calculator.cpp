#include "md/calculator.hpp"

#include <algorithm>
#include <numeric>

namespace tercet::md {
namespace {

/// By this share an edge may change before the mesh is chosen again.
constexpr double most_strain = 0.05;

void refuse_restraints(const dlpoly::Job& job) {
  const ForceField& field = job.system.field;
  const auto refuse = [&](std::string_view what) {
    dlpoly::refuse("{}: found {}, expected none in a calculator; have its caller apply that",
                   name_of(job, job.files.field), what);
  };
  if (field.external) refuse("an external field");
  for (const Molecule& molecule : field.molecules) {
    if (!molecule.tethers.empty()) refuse("tethers");
    if (molecule.pmf) refuse("a PMF constraint");
  }
}

void set_free(Molecule& molecule) {
  const auto exclude = [&](uint32_t a, uint32_t b) {
    molecule.bonds.push_back({BondForm::harmonic, {a, b}});
  };
  for (const auto& [sites, length] : molecule.constraints) exclude(sites[0], sites[1]);
  for (const auto& body : molecule.rigid_bodies) {
    for (std::size_t i = 0; i < body.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) exclude(body[i], body[j]);
    }
  }
  molecule.constraints.clear();
  molecule.rigid_bodies.clear();
  // Or the engine would relax massless shells.
  for (Site& site : molecule.sites) site.mass = site.mass > 0 ? site.mass : 1;
}

/// Empty unless there are no molecular terms, and all the sites of each type are alike and free.
std::vector<Site> site_of_each_type(const ForceField& field) {
  std::vector<std::optional<Site>> found(field.types.size());
  for (const Molecule& m : field.molecules) {
    if (!(m.bonds.empty() && m.angles.empty() && m.dihedrals.empty() && m.inversions.empty() &&
          m.shells.empty()))
      return {};
    for (const Site& site : m.sites) {
      if (site.frozen || found[site.type].value_or(site).charge != site.charge) return {};
      found[site.type] = site;
    }
  }
  std::vector<Site> sites;
  sites.reserve(found.size());
  for (const auto& site : found) sites.push_back(site.value_or(Site{}));
  return sites;
}

/// All that bears on the forces.
Settings at_rest(const Settings& given, Precision precision) {
  return {.interactions = given.interactions,
          .timestep = 1e-9,  // too short for any check of the springs to mind
          .start = {.velocities = Velocities::keep},
          .precision = precision};
}

double largest_strain(const Mat3d& from, const Mat3d& to) {
  const Mat3d change = to - from;
  return std::max({norm(change.x) / norm(from.x), norm(change.y) / norm(from.y),
                   norm(change.z) / norm(from.z)});
}

}  // namespace

Calculator::Calculator(const dlpoly::JobRequest& request, Device device, Precision precision)
    : files_(dlpoly::read_unplaced_job(request)), device_(std::move(device)) {
  dlpoly::Job& job = files_.job;
  refuse_restraints(job);
  for (Molecule& molecule : job.system.field.molecules) set_free(molecule);
  site_of_type_ = site_of_each_type(job.system.field);
  job.settings = at_rest(job.settings, precision);
  job.schedule = {};
  job.nfold = dlpoly::Job{}.nfold;

  dlpoly::Job unbounded = job;
  unbounded.system.configuration.boundary = Boundary::none;
  settle_cutoffs(unbounded, files_.control, files_.dialect, files_.reach);
  cutoff_ = unbounded.settings.interactions.cutoff;
}

bool Calculator::suits_job(const Configuration& configuration,
                           const std::vector<uint32_t>& counts) const {
  if (!job_ || counts != counts_ || configuration.boundary != job_->system.configuration.boundary)
    return false;
  // An open cell was drawn around the atoms, which a mesh needs them to stay in.
  if (is_open(configuration.boundary) &&
      job_->settings.interactions.electrostatics.method == CoulombMethod::spme)
    return false;
  if (configuration.boundary == Boundary::none) return true;
  const double allowed = is_open(configuration.boundary) ? 0 : most_strain;
  return largest_strain(settled_cell_, configuration.cell) <= allowed;
}

void Calculator::settle_job(Configuration configuration, const std::vector<uint32_t>& counts) {
  job_.reset();
  simulation_.reset();
  counts_ = counts;
  settled_cell_ = configuration.cell;
  dlpoly::UnplacedJob placed = files_;
  System& system = placed.job.system;
  system.configuration = std::move(configuration);
  if (!counts.empty()) system.field.molecules.clear();
  for (std::size_t type = 0; type < counts.size(); ++type) {
    if (counts[type] > 0)
      system.field.molecules.push_back({field().types[type], counts[type], {site_of_type_[type]}});
  }
  job_ = settled(std::move(placed));
}

Evaluation Calculator::evaluate(Configuration configuration, const std::vector<uint32_t>& counts) {
  if (!counts.empty() && counts.size() != site_of_type_.size())
    throw std::logic_error("counts are for the types of an atomic force field");
  const std::size_t atoms =
      counts.empty() ? atom_count(field()) : std::reduce(counts.begin(), counts.end(), 0UL);
  if (configuration.positions.size() != atoms) {
    dlpoly::refuse("found {} atoms, expected the {} of {}", configuration.positions.size(), atoms,
                   name_of(files_.job, files_.job.files.field));
  }
  configuration.velocities.assign(atoms, {});

  Evaluation evaluation;
  if (!suits_job(configuration, counts)) {
    settle_job(std::move(configuration), counts);
    evaluation.warnings = job_->warnings;
  } else {
    Configuration& kept = job_->system.configuration;
    kept.positions = std::move(configuration.positions);
    if (!is_open(kept.boundary)) kept.cell = configuration.cell;
  }
  if (simulation_) {
    simulation_->move_to(job_->system.configuration.positions, job_->system.configuration.cell);
  } else {
    simulation_ = std::make_unique<Simulation>(job_->system, job_->settings, device_);
    std::ranges::copy(simulation_->warnings(), std::back_inserter(evaluation.warnings));
  }
  const Sample sample = simulation_->sample();
  evaluation.energy = sample.potential();
  evaluation.pressure = sample.pressure;
  evaluation.forces = simulation_->frame()().forces;
  return evaluation;
}

}  // namespace tercet::md
