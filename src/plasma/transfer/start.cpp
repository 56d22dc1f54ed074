#include "plasma/transfer/start.hpp"

#include "plasma/transfer/charge.hpp"
#include "plasma/transfer/distribution.hpp"
#include "plasma/vlasov/perturbation.hpp"

namespace tercet::plasma {

void take_over(const Earlier& earlier, const Case& given, const Model& model, Backend& backend) {
  const Geometry& geometry = model.geometry;
  const Grid& grid = geometry.grid;
  backend.perturb(0, {});
  carry_distribution(earlier, given, geometry, backend);
  std::vector<double> shape(size_of(grid.points(), grid.alpha.count));
  if (needs_seed(earlier.given, given)) shape = first_perturbation(given, geometry);
  if (!earlier.is_alike && grid.has_zonal_mode()) {
    backend.perturb(1, {});
    const std::vector<double> missing = missing_density(earlier, given, model, backend);
    for (std::size_t n = 0; n < shape.size(); ++n)
      shape[n] += missing[n / size_of(grid.alpha.count) % missing.size()];
  }
  backend.perturb(1, shape);
}

}  // namespace tercet::plasma
