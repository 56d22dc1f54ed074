#include "md/diagnosis.hpp"

#include <fmt/format.h>

#include <optional>

namespace tercet::md {
namespace {

Vec3d position_of(const Frame& frame, uint32_t id, const comm::Group& ranks) {
  const uint32_t own = id - frame.first_atom;
  Vec3d position = own < frame.positions.size() ? frame.positions[own] : Vec3d{};
  ranks.reduce(std::span(&position.x, 3));
  return position;
}

struct Found {
  double distance;
  uint32_t id;
};

/// The nearest atom that is not excluded, or if there is none, the atom itself.
Found nearest_to(const Model& model, const Frame& frame, uint32_t id, const comm::Group& ranks) {
  const Cell cell = make_cell(frame.cell, model.boundary);
  const Slice excluded = model.site(id).exclusions;
  const auto first = model.topology.exclusions.begin() + excluded.first;
  const Vec3d centre = position_of(frame, id, ranks);
  Found nearest{infinity, id};
  for (uint32_t other = frame.first_atom; const Vec3d& position : frame.positions) {
    const double distance = norm(cell.wrapped(position - centre));
    if (other != id && distance < nearest.distance &&
        !std::binary_search(first, first + excluded.count, static_cast<int32_t>(other - id))) {
      nearest = {distance, other};
    }
    ++other;
  }
  return std::ranges::min(ranks.gather_everywhere(nearest), {}, &Found::distance);
}

std::string about_neighbour(const Model& model, const Frame& frame, uint32_t id, Found nearest) {
  if (nearest.id == id) return "";
  return fmt::format(" At step {} it was {:.3g} Å from {}.", frame.step, nearest.distance,
                     model.name_of(nearest.id));
}

/// The far end of the longest 1-4 pair that an atom leads.
uint32_t farthest_end(const Model& model, const Frame& frame, uint32_t id,
                      const comm::Group& ranks) {
  const Cell cell = make_cell(frame.cell, model.boundary);
  const Pattern<TermRecord<2>>& pairs = model.topology.special_pairs;
  const uint32_t site = model.site_number(id);
  const Vec3d from = position_of(frame, id, ranks);
  std::pair<double, uint32_t> farthest{0, id};
  for (uint32_t k = pairs.starts[site]; k < pairs.starts[site + 1]; ++k) {
    const auto [sites, kind] = pairs.records[k];
    if (!model.topology.special_pair_kinds[kind].one_four) continue;
    const uint32_t end = id + sites[1] - site;
    farthest = std::max(farthest, {norm(cell.wrapped(position_of(frame, end, ranks) - from)), end});
  }
  return farthest.second;
}

/// The core and the shell, if an atom is one of them.
std::optional<std::array<uint32_t, 2>> ion_of(const Model& model, uint32_t id) {
  if (model.shells == 0) return std::nullopt;
  const uint32_t core = id + static_cast<uint32_t>(model.site(id).core);
  const uint32_t site = model.site_number(core);
  const Pattern<TermRecord<2>>& shells = model.topology.shells;
  if (shells.starts[site] == shells.starts[site + 1]) return std::nullopt;
  return std::array{core, core + shells.records[shells.starts[site]].atoms[1] - site};
}

/// Of the atom's own shell, or else that of its nearest neighbour.
std::string about_shell(const Model& model, const Frame& frame, uint32_t id, Found nearest,
                        const comm::Group& ranks) {
  const auto ion = ion_of(model, ion_of(model, id) ? id : nearest.id);
  if (!ion) return "";
  const auto [core, shell] = *ion;
  const Vec3d from = position_of(frame, core, ranks);
  const Vec3d arm = position_of(frame, shell, ranks) - from;
  return fmt::format(
      " The shell, {}, was {:.3g} Å from its core, {}. A shell leaves its core if the spring is "
      "too weak for the field on it{}.",
      model.name_of(shell), norm(make_cell(frame.cell, model.boundary).wrapped(arm)),
      model.name_of(core), model.relaxes_shells ? "" : ", or too fast for the timestep");
}

}  // namespace

std::string noise_warning(const Settings& settings) {
  return fmt::format(
      "the shells' tolerance of {:g} is below the rounding noise of the forces{}; they are relaxed "
      "as far as that allows",
      settings.shell_relaxation.tolerance,
      settings.precision == Precision::mixed ? " in mixed precision" : "");
}

std::string diagnose(const Model& model, const FaultRecord& record, const Frame& frame,
                     bool at_start, const comm::Group& ranks) {
  const double cutoff = model.given_cutoff;
  const std::string cause =
      at_start
          ? " Check CONFIG for overlapping atoms, and FIELD's atom order and parameters."
          : " The likely cause is a timestep that is too long, or atoms that overlap (equilibrate "
            "with a force cap), or a potential with no wall at short range." +
                std::string(model.settings.ensemble.has_barostat()
                                ? " The barostat may also be too fast."
                                : "");
  const auto of_atom = [&](std::string_view what) {
    const Found nearest = nearest_to(model, frame, record.atom, ranks);
    return fmt::format("{} {}.{}{}{}", model.name_of(record.atom), what,
                       about_neighbour(model, frame, record.atom, nearest),
                       about_shell(model, frame, record.atom, nearest, ranks), cause);
  };
  switch (record.fault) {
    case Fault::long_move:
      return of_atom(
          fmt::format("moved more than {:.3g} Å, or its rigid body turned over, in one step",
                      longest_move(cutoff)));
    case Fault::high_speed: return of_atom("moved faster than light");
    case Fault::constraint:
      return of_atom(fmt::format("has constraints that could not be met to {:g} Å in {} iterations",
                                 model.settings.constraint_tolerance,
                                 model.settings.constraint_iterations));
    case Fault::pmf:
      return of_atom(
          fmt::format("is in a PMF constraint that could not be brought to {:g} Å, within {:g} Å, "
                      "in {} iterations, or whose unit reaches half way across the cell",
                      model.pmf.length, model.settings.constraint_tolerance,
                      model.settings.constraint_iterations));
    case Fault::lost_shell:
      return of_atom(fmt::format("is a shell that has left its core by more than {:.3g} Å",
                                 longest_move(cutoff)));
    case Fault::unrelaxed_shell:
      return of_atom(fmt::format(
          "has the most force left of shells that could not be relaxed to a tolerance of {:g}",
          model.settings.shell_relaxation.tolerance));
    case Fault::force_overflow: return of_atom("has a force that is infinite or too large to hold");
    case Fault::bond_table: return of_atom("has a bond that is longer than its table in TABBND");
    case Fault::metal_distance:
      return of_atom("has a neighbour that is nearer than where a table in TABEAM begins");
    case Fault::metal_density:
      return of_atom("has a density that is negative, or below where its table in TABEAM begins");
    case Fault::crowded:
      return of_atom(
          fmt::format("has more than {} neighbours within Tersoff's range", max_tersoff_bonds));
    case Fault::one_four: {
      const uint32_t end = farthest_end(model, frame, record.atom, ranks);
      return fmt::format(
          "{} and {}, the ends of a dihedral, are further apart than the cutoff of {:g} Å.{}",
          model.name_of(record.atom), model.name_of(end), cutoff, cause);
    }
    case Fault::bad_cell: {
      const Vec3d widths = widths_of(frame.cell);
      return fmt::format(
          "the barostat took the cell from widths of {:.4g}, {:.4g} and {:.4g} Å to under twice "
          "the "
          "cutoff of {:g} Å, or burst it. Use a larger system or a shorter cutoff, or if the "
          "pressure "
          "is far from its target, a slower barostat.",
          widths.x, widths.y, widths.z, model.settings.interactions.cutoff);
    }
    case Fault::mesh_overflow:
      return "the charge on a point of the SPME mesh is too large to hold. Use a finer mesh or "
             "double precision." +
             cause;
    case Fault::list_outrun:
    case Fault::list_full: break;
  }
  return "the pair list is full.";
}

}  // namespace tercet::md
