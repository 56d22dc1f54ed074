#include "md/output/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "md/dlpoly/field.hpp"
#include "md/dlpoly/numbers.hpp"
#include "md/dlpoly/record.hpp"

namespace tercet::md::output {
namespace {

namespace fs = std::filesystem;

Cell cell_of(const dlpoly::Job& job) {
  return make_cell(job.system.configuration.cell, job.system.configuration.boundary);
}

Vec3d fraction_of(Vec3d position, const Cell& cell) {
  return position * cell.inverse - cell.image_of(position);
}

/// Reads a file that is laid out as a CONFIG, but may have any names and any number of records.
class LatticeReader {
 public:
  LatticeReader(const fs::path& path, dlpoly::Job& job)
      : file_(path), job_(job), lattice_{.names = job.system.field.types} {
    for (const std::string& name : lattice_.names) numbers_.emplace(name, numbers_.size());
  }

  Lattice read() {
    file_.read_title(dlpoly::looks_like_number);
    dlpoly::Record header = dlpoly::Record::require(file_, "levcfg and imcon");
    const uint64_t level = header.count("levcfg", 0, 2);
    const uint64_t imcon = header.empty() ? 0 : header.count("imcon", 0, 6);
    if (imcon == 4 || imcon == 5) header.unsupported("imcon 4 or 5");
    if (imcon == 0 && job_.system.configuration.boundary != Boundary::none)
      header.fail("found imcon 0, expected a cell, since the system is periodic");
    const Cell cell = imcon == 0 ? cell_of(job_) : read_cell();

    while (file_.next_filled_line()) {
      lattice_.labels.push_back(label());
      lattice_.fractions.push_back(fraction_of(vector("a position"), cell));
      for (uint64_t k = 0; k < level; ++k) vector(k == 0 ? "a velocity" : "a force");
    }
    const auto sites = static_cast<double>(lattice_.labels.size());
    if (sites == 0) file_.fail_at_end("a site");
    if (const double stated = dlpoly::to_number(header.peek()).value_or(0);
        stated >= 1 && stated != sites) {
      job_.warnings.push_back(header.remark(fmt::format("the file has {} sites", sites)));
    }
    return std::move(lattice_);
  }

 private:
  Vec3d vector(std::string_view what) {
    std::array<double, 3> xyz{};
    if (!file_.next_filled_line()) file_.fail_at_end(what);
    if (dlpoly::read_numbers(file_, xyz) == xyz.size()) return {xyz[0], xyz[1], xyz[2]};
    file_.fail(fmt::format("found {}, expected {}", dlpoly::describe(file_.line()), what));
  }

  /// An open edge is the system's, so that nothing is stretched along it.
  Cell read_cell() {
    const Cell own = cell_of(job_);
    const auto edge = [&](Vec3d of_system, double repeats) {
      const Vec3d given = vector("a cell vector");
      return repeats != 0 ? given : of_system;
    };
    Cell cell = own;
    cell.set_edges({edge(own.edges.x, own.periodic.x), edge(own.edges.y, own.periodic.y),
                    edge(own.edges.z, own.periodic.z)});
    if (!(cell.volume > 1e-6 * own.volume && cell.volume < 1e6 * own.volume)) {
      file_.fail(fmt::format("found a cell of {:g} Å³, expected one like the system's, of {:g} Å³",
                             cell.volume, own.volume));
    }
    const Mat3d strain = cell.inverse * own.edges - scalar_matrix(1);
    if (const double most = std::max({norm(strain.x), norm(strain.y), norm(strain.z)});
        most > 0.05) {
      job_.warnings.push_back(
          fmt::format("{}: the lattice is strained by {:.0f} % to fill the system's cell",
                      file_.name(), 100 * most));
    }
    return cell;
  }

  Lattice::Label label() {
    std::string_view rest = file_.line();
    std::string_view name = take_word(rest);
    if (name.ends_with(',')) name.remove_suffix(1);
    name = name.substr(0, dlpoly::max_name_length);
    auto known = numbers_.find(name);
    if (known == numbers_.end()) {
      if (dlpoly::looks_like_number(name)) {
        file_.fail(
            fmt::format("found {}, expected the name of a site; levcfg or imcon may be wrong",
                        excerpt(file_.line())));
      }
      known = numbers_.emplace(name, numbers_.size()).first;
      lattice_.names.emplace_back(name);
    }
    const double index = dlpoly::to_number(take_word(rest)).value_or(0);
    const auto place = static_cast<uint32_t>(lattice_.labels.size() + 1);
    return {known->second, index >= 1 && index <= max_atoms ? static_cast<uint32_t>(index) : place};
  }

  dlpoly::TextFile file_;
  dlpoly::Job& job_;
  Lattice lattice_;
  std::map<std::string, uint32_t, std::less<>> numbers_;  ///< of the names
};

std::vector<Vec3d> first_fractions(const dlpoly::Job& job) {
  const Cell cell = cell_of(job);
  std::vector<Vec3d> fractions = job.system.configuration.positions;
  for (Vec3d& point : fractions) point = fraction_of(point, cell);
  return fractions;
}

Lattice lattice_of_config(const dlpoly::Job& job) {
  Lattice lattice{job.system.field.types, {}, gathered(first_fractions(job), job.ranks)};
  if (!job.ranks.first()) return lattice;
  for_each_atom(job.system.field, [&](uint32_t atom, const Site& site) {
    lattice.labels.push_back({site.type, atom + 1});
  });
  return lattice;
}

/// As in DL_POLY, CONFIG stands in for a missing file, unless it is the end of an earlier run.
std::optional<Reference> read_reference(dlpoly::Job& job, const fs::path& name) {
  const fs::path path = (job.folder / name).lexically_normal();
  std::error_code ignored;
  if (job.ranks.any(fs::exists(fs::symlink_status(path, ignored)))) {
    job.inputs.push_back(path);
    return Reference{name.string(),
                     job.ranks.first() ? LatticeReader(path, job).read() : Lattice{}};
  }
  const std::string config = job.files.config.string();
  if (job.continues && job.settings.start.step > 0) {
    job.warnings.push_back(fmt::format(
        "{} is missing and {} is of step {}, so no defects are sought against it; copy the first "
        "run's CONFIG there",
        path.string(), config, job.settings.start.step));
    return std::nullopt;
  }
  job.warnings.push_back(fmt::format("{} is missing, so defects are sought against the atoms of {}",
                                     path.string(), config));
  return Reference{config, lattice_of_config(job)};
}

}  // namespace

Baselines read_baselines(dlpoly::Job& job) {
  dlpoly::Schedule& schedule = job.schedule;
  Baselines baselines;
  const auto add = [&](const fs::path& name) {
    std::optional<Reference> reference = read_reference(job, name);
    if (reference) baselines.references.push_back(std::move(*reference));
    return reference.has_value();
  };
  if (schedule.defects && !add(job.files.reference)) schedule.defects.reset();
  schedule.second_reference = schedule.defects && schedule.second_reference && add("REFERENCE1");
  if (schedule.displacements) baselines.origins = first_fractions(job);
  return baselines;
}

std::vector<Vec3d> gathered(const std::vector<Vec3d>& block, const comm::Group& ranks) {
  if (!ranks.first()) {
    ranks.send(block, 0);
    return {};
  }
  std::vector<Vec3d> all = block;
  for (int rank = 1; rank < ranks.size(); ++rank) {
    const auto more = ranks.receive<std::vector<Vec3d>>(rank);
    all.insert(all.end(), more.begin(), more.end());
  }
  return all;
}

}  // namespace tercet::md::output
