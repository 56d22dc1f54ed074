#include "md/dlpoly/nfold.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <fstream>

#include "core/errors.hpp"
#include "md/dlpoly/config_writer.hpp"
#include "md/dlpoly/text_file.hpp"

namespace tercet::md::dlpoly {
namespace {

/// For each site, the sites that a term reaches from it by a minimum image.
using Links = std::vector<std::vector<uint32_t>>;

Links links_of(const Molecule& molecule) {
  Links links(molecule.sites.size());
  const auto link = [&](uint32_t a, uint32_t b) {
    links[a].push_back(b);
    links[b].push_back(a);
  };
  const auto chain = [&](std::span<const uint32_t> sites) {
    for (std::size_t i = 1; i < sites.size(); ++i) link(sites[i - 1], sites[i]);
  };
  const auto star = [&](std::span<const uint32_t> sites) {
    for (const uint32_t site : sites.subspan(1)) link(sites[0], site);
  };
  for (const Constraint& constraint : molecule.constraints) chain(constraint.sites);
  for (const Bond& bond : molecule.bonds) chain(bond.sites);
  for (const Angle& angle : molecule.angles) chain(angle.sites);
  for (const Dihedral& dihedral : molecule.dihedrals) chain(dihedral.sites);
  for (const Inversion& inversion : molecule.inversions) star(inversion.sites);
  for (const std::vector<uint32_t>& body : molecule.rigid_bodies) star(body);
  for (const Shell& pair : molecule.shells) link(pair.core, pair.shell);
  if (molecule.pmf) {
    const auto& units = molecule.pmf->units;
    link(units[0].front().site, units[1].front().site);
    for (const auto& unit : units) {
      for (const auto& member : std::span(unit).subspan(1)) link(unit.front().site, member.site);
    }
  }
  return links;
}

/// Moves sites by cell vectors until every link is a minimum image. Returns false if none can be.
bool make_whole(std::span<Vec3d> sites, const Links& links, const Configuration& configuration) {
  const Mat3d inverse = inverted(configuration.cell);
  const bool slab = configuration.boundary == Boundary::slab;
  std::vector<bool> placed(sites.size());
  std::vector<uint32_t> pending;
  for (uint32_t root = 0; root < sites.size(); ++root) {
    if (!placed[root]) pending.push_back(root);
    placed[root] = true;
    while (!pending.empty()) {
      const uint32_t site = pending.back();
      pending.pop_back();
      for (const uint32_t other : links[site]) {
        const Vec3d apart = (sites[other] - sites[site]) * inverse;
        const Vec3d cells{std::round(apart.x), std::round(apart.y), slab ? 0 : std::round(apart.z)};
        if (placed[other] && norm(cells) > 0) return false;
        if (placed[other]) continue;
        sites[other] = sites[other] - cells * configuration.cell;
        placed[other] = true;
        pending.push_back(other);
      }
    }
  }
  return true;
}

/// From the centre of the replica to the centre of each of its cells.
std::vector<Vec3d> offsets_of(const Job& job) {
  const auto [nx, ny, nz] = job.nfold;
  std::vector<Vec3d> offsets;
  for (uint32_t z = 0; z < nz; ++z) {
    for (uint32_t y = 0; y < ny; ++y) {
      for (uint32_t x = 0; x < nx; ++x) {
        const Vec3d cells{x - (nx - 1) / 2.0, y - (ny - 1) / 2.0, z - (nz - 1) / 2.0};
        offsets.push_back(cells * job.system.configuration.cell);
      }
    }
  }
  return offsets;
}

std::vector<Vec3d> replicated_positions(const Job& job) {
  const Configuration& original = job.system.configuration;
  const std::vector<Vec3d> offsets = offsets_of(job);
  std::vector<Vec3d> positions;
  positions.reserve(original.positions.size() * offsets.size());
  auto next = original.positions.begin();
  for (const Molecule& molecule : job.system.field.molecules) {
    const Links links = links_of(molecule);
    for (uint32_t copy = 0; copy < molecule.copies; ++copy, next += std::ssize(links)) {
      std::vector<Vec3d> sites(next, next + std::ssize(links));
      if (!make_whole(sites, links, original)) {
        throw InputError(fmt::format(
            "{}: nfold: found that molecule {} of '{}' is bonded to its own image, expected "
            "molecules of finite size",
            (job.folder / job.files.field).lexically_normal().string(), copy + 1, molecule.name));
      }
      for (const Vec3d offset : offsets) {
        for (const Vec3d site : sites) positions.push_back(site + offset);
      }
    }
  }
  return positions;
}

/// The user's own text, but for the numbers of molecules.
void write_field(const std::filesystem::path& path, const Job& job, const ForceField& replica) {
  TextFile original(job.folder / job.files.field);
  std::ofstream file(path, std::ios::binary);
  std::size_t molecule = 0;
  while (original.next_line()) {
    if (molecule < job.nummols_lines.size() &&
        job.nummols_lines[molecule] == original.line_number()) {
      file << "nummols " << replica.molecules[molecule++].copies << '\n';
    } else {
      file << original.line() << '\n';
    }
  }
  file.close();
  if (!file) throw std::runtime_error(fmt::format("cannot write {}", path.string()));
}

}  // namespace

void write_replicated(const Job& job,
                      const std::function<std::filesystem::path(const std::string&)>& path_for) {
  const auto [nx, ny, nz] = job.nfold;
  const Configuration& original = job.system.configuration;
  const std::vector<Vec3d> positions = replicated_positions(job);
  ForceField replica{job.system.field.types, job.system.field.molecules, {}};
  for (Molecule& molecule : replica.molecules) molecule.copies *= nx * ny * nz;
  const bool loses_cube = original.boundary == Boundary::cubic && (nx != ny || nx != nz);

  const auto path_of = [&](const std::filesystem::path& file) {
    return path_for(fmt::format("{}_{}", file.filename().string(), fmt::join(job.nfold, "_")));
  };
  write_config(path_of(job.files.config), replica,
               {.title = job.config_title,
                .boundary = loses_cube ? Boundary::orthorhombic : original.boundary,
                .cell = diagonal(nx, ny, nz) * original.cell,
                .positions = positions});
  write_field(path_of(job.files.field), job, replica);
}

}  // namespace tercet::md::dlpoly
