#include "md/neighbors/layout.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "md/manybody/range.hpp"

namespace tercet::md {
namespace {

Vec3<uint32_t> divisions(Vec3d widths, Vec3d spacing, double most) {
  const auto along = [&](int axis, double coarsening) {
    return std::clamp(std::round(widths[axis] / (spacing[axis] * coarsening)), 1., 65536.);
  };
  double coarsening = 1;
  while (along(0, coarsening) * along(1, coarsening) * along(2, coarsening) > most)
    coarsening *= 1.1;
  return Vec3d{along(0, coarsening), along(1, coarsening), along(2, coarsening)}.as<uint32_t>();
}

/// The density around a typical atom, which beside a vacuum is well above the mean.
double local_density(const Model& model, const Cargo& cargo, const Cell& cell,
                     const comm::Group& ranks) {
  const double cutoff = model.settings.interactions.cutoff;
  const double atoms = model.atoms;
  const BinGrid grid{divisions(cell.widths, {cutoff, cutoff, cutoff}, atoms + 1000)};
  std::vector<double> counts(grid.bins());
  for (const Vec3d& position : cargo.positions)
    ++counts[grid.bin_of(slot_at<float>(position * cell.inverse, 0))];
  ranks.reduce(std::span(counts));
  double squares = 0;
  for (const double count : counts) squares += count * (count - 1);
  return std::max(squares / atoms * grid.bins(), atoms) / cell.volume;
}

/// One stray atom can make an open cell so empty that all the others share a few bins. Images
/// across open faces are left out of the list anyway, so the search can fold such a cell.
Mat3d search_cell(const Model& model, const Configuration& configuration) {
  if (!model.hides_images()) return configuration.cell;
  const double cutoff = model.settings.interactions.cutoff;
  Mat3d cell = configuration.cell;
  const auto shorter = [](const Vec3d* a, const Vec3d* b) { return norm(*a) < norm(*b); };
  while (abs(determinant(cell)) > model.atoms * std::pow(cutoff, 3) / 4) {
    Vec3d& edge =
        model.boundary == Boundary::slab ? cell.z : *std::max({&cell.x, &cell.y, &cell.z}, shorter);
    if (0.9 * norm(edge) < 3 * cutoff) break;
    edge = 0.9 * edge;
  }
  return cell;
}

}  // namespace

double default_skin(const std::vector<Vdw>& vdw, const ManyBody& many_body,
                    const Interactions& interactions) {
  const bool pairs = many_body.empty() || has_pair_terms(vdw, interactions);
  return default_skin_share *
         (pairs ? interactions.cutoff : range_of(many_body, interactions.cutoff));
}

ListLayout lay_out_list(const Model& model, const Configuration& configuration, const Cargo& cargo,
                        const comm::Group& ranks) {
  const Settings& settings = model.settings;
  const double cutoff = settings.interactions.cutoff;
  const double range = range_of(model.many_body, model.given_cutoff);
  if (range > cutoff)
    throw InputError("coulomb_reach takes the cutoff below the range of a many-body term");
  // An open edge is three cutoffs long at the least, and has to be twice the list's radius.
  const double skin =
      std::min(settings.skin > 0 ? settings.skin
                                 : default_skin(model.vdw, model.many_body, settings.interactions),
               0.45 * cutoff);
  const Cell cell = make_cell(search_cell(model, configuration), configuration.boundary);
  const double density = local_density(model, cargo, cell, ranks);
  const double side = std::cbrt(cluster_size / density);
  const double half_sphere = 2 * pi / 3 * std::pow(cutoff + skin + 0.6 * side, 3) * density;
  const double sphere = 4 * pi / 3 * std::pow(range + skin, 3) * density;
  return {skin,
          cell.edges,
          {divisions(cell.widths, {side, side, side / 4}, 2. * model.atoms + 1000)},
          static_cast<uint32_t>(std::min(1.45 * half_sphere, 1. * model.atoms)) + 32,
          cut_into_domains(model, cargo, cell, ranks),
          range > 0 ? range + skin : 0,
          static_cast<uint32_t>(std::min(1.25 * sphere, 1. * model.atoms)) + 8};
}

}  // namespace tercet::md
