#include <complex>

#include "md/ewald/transforms.hpp"

namespace tercet::md {

template <class Real>
Mesh<Real> make_mesh(Memory& memory, const Model& model, const comm::Group& ranks) {
  const Electrostatics& given = model.settings.interactions.electrostatics;
  const auto [x, y, z] = given.grid;
  // The first rank adds the energies that belong to no wave.
  const double share = ranks.first() ? 1 : 0;
  Mesh<Real> mesh{.size = {x, y, z},
                  .brick = {{x}, {y}, {z}},
                  .rows = slice_of(y, ranks.size(), ranks.rank()),
                  .order = static_cast<uint32_t>(given.spline_order),
                  .alpha = given.alpha,
                  .net_charge = share * model.net_charge,
                  .charge_squares = share * model.charge_squares};
  std::vector<Real> sharpening;
  for (const uint32_t size : given.grid) {
    const Stencil<double, 0> on_a_plane(0, {size}, mesh.order);
    for (uint32_t wave = 0; wave < size; ++wave) {
      std::complex<double> sum;
      for (uint32_t k = 0; k < mesh.order; ++k) {
        sum += on_a_plane.weights[k] * std::polar(1., 2 * pi * wave * k / size);
      }
      // A spline of odd order cannot carry the Nyquist wave.
      sharpening.push_back(std::norm(sum) > 1e-20 ? static_cast<Real>(1 / std::norm(sum)) : 0);
    }
  }
  auto* shared = memory.allocate<Real>(sharpening.size());
  memory.copy(shared, sharpening.data(), sharpening.size());
  mesh.sharpening = shared;
  mesh.spectrum = memory.allocate<Complex<Real>>(mesh.waves());
  return mesh;
}

template Mesh<float> make_mesh(Memory&, const Model&, const comm::Group&);
template Mesh<double> make_mesh(Memory&, const Model&, const comm::Group&);

}  // namespace tercet::md
