#include "md/limits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/errors.hpp"
#include "core/io/room.hpp"

namespace tercet::md {
namespace {

double mesh_points(const Electrostatics& electrostatics) {
  const auto [x, y, z] = electrostatics.grid;
  return electrostatics.method == CoulombMethod::spme ? 1. * x * y * z : 0;
}

}  // namespace

void check_geometry(const Configuration& configuration, const Interactions& interactions) {
  const Cell cell = make_cell(configuration.cell, configuration.boundary);
  for (int axis = 0; axis < 3; ++axis) {
    const double least = (cell.periodic[axis] > 0 ? 2 : 2.999) * interactions.cutoff;
    if (!(least > 0 && cell.widths[axis] >= least)) {
      throw InputError(
          fmt::format("the cell is {:g} Å wide, expected at least {:g} Å for a cutoff of {:g} Å",
                      cell.widths[axis], least, interactions.cutoff));
    }
  }
  const Electrostatics& given = interactions.electrostatics;
  if (given.method != CoulombMethod::spme) return;
  const auto [least, most] = std::ranges::minmax(given.grid);
  if (given.spline_order < 2 || given.spline_order > max_spline_order ||
      std::cmp_less(least, given.spline_order) || most > max_mesh_size ||
      mesh_points(given) > max_mesh_points || !(given.alpha > 0)) {
    throw InputError(
        fmt::format("SPME has a mesh of {}, order {} and alpha {:g}; expected an order from 2 to "
                    "{}, from that many to {} "
                    "points along an edge, at most {} in all, and alpha above 0",
                    fmt::join(given.grid, " x "), given.spline_order, given.alpha, max_spline_order,
                    max_mesh_size, max_mesh_points));
  }
}

void check_memory(const Blueprint& blueprint) {
  const Model& model = blueprint.model;
  const Settings& settings = model.settings;
  const double real = settings.precision == Precision::mixed ? 4 : 8;
  const auto types = static_cast<double>(model.types.size());
  // State, its spare, one frame on its way out, and the list; then the mesh with its transforms.
  const Device& device = blueprint.device;
  const double extras = (model.many_body.empty() ? 0 : 700) + (model.searches() ? 300 : 0);
  const double shared =
      model.atoms * (440 + extras + 5.7 * blueprint.layout.capacity / cluster_size) +
      4 * real * mesh_points(settings.interactions.electrostatics);
  const double needed = shared / device.ranks.size() + 4 * types * (types + 1) * settings.rdf.bins;
  const auto available = static_cast<double>(room_on(device));
  if (needed > available) {
    throw InputError(fmt::format("this run needs about {0}{1}, and the {2} has {3}{1}",
                                 size_text(needed), device.ranks.alone() ? "" : " for each rank",
                                 device.gpu ? device.gpu->name : "machine", size_text(available)));
  }
}

}  // namespace tercet::md
