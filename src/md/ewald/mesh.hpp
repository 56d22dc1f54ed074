// Smooth particle-mesh Ewald (Essmann et al., J. Chem. Phys. 103 (1995) 8577): the formulas, and
// the stages that are the same on both devices.
#pragma once

#include "md/forces/force_sum.hpp"
#include "md/neighbors/pair_list.hpp"

namespace tercet::md {

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real real, imaginary;
};

/// The planes along one axis that a rank's atoms can touch. They wrap round at the mesh's end.
struct MeshAxis {
  uint32_t planes;  ///< of the whole mesh
  uint32_t first = 0;
  uint32_t held = planes;
};

struct Brick {
  MeshAxis x, y, z;

  [[nodiscard]] TERCET_INLINE uint32_t points() const { return x.held * y.held * z.held; }
  [[nodiscard]] TERCET_INLINE uint32_t row(uint32_t i, uint32_t j) const {
    return (i * y.held + j) * z.held;
  }
};

template <class Real>
struct Mesh {
  Vec3<uint32_t> size;
  Brick brick;  ///< of `values`
  Slice rows;   ///< the y waves of `spectrum`
  uint32_t order;
  double alpha;
  double net_charge;
  double charge_squares;
  Real* values;             ///< charges, and then the potential; z runs fastest
  Complex<Real>* spectrum;  ///< the half with z waves up to size.z / 2
  /// For each wave number along x, then y, then z: what undoes the smoothing by the splines.
  const Real* sharpening;

  [[nodiscard]] TERCET_INLINE uint32_t waves() const {
    return size.x * rows.count * (size.z / 2 + 1);
  }
};

/// The recurrence of Cox and de Boor. A slope is a difference of the order below.
template <class Real, class V, std::size_t Room>
TERCET_INLINE void set_spline(V t, uint32_t order, std::array<V, Room>& weights,
                              std::array<V, Room>& slopes) {
  weights[0] = V(1);
  TERCET_UNROLL
  for (uint32_t n = 1; n < Room; ++n) {
    if (n >= order) break;
    const V inverse(Real{1} / static_cast<Real>(n));
    V below(0);
    for (uint32_t k = 0; k <= n; ++k) {
      const V here = k < n ? weights[k] : V(0);
      slopes[k] = below - here;
      weights[k] = inverse * fused(t + V(static_cast<Real>(n - k)), below,
                                   (V(static_cast<Real>(k + 1)) - t) * here);
      below = here;
    }
  }
}

/// The weights of an atom on the mesh planes along one axis. An `Order` of 0 takes it at run time.
template <class Real, uint32_t Order>
struct Stencil {
  static constexpr uint32_t room = Order > 0 ? Order : uint32_t{max_spline_order};

  uint32_t size;
  uint32_t first = 0;
  std::array<Real, room> weights, slopes;

  TERCET_INLINE static uint32_t order_of(uint32_t given) { return Order > 0 ? Order : given; }

  /// The first held plane that an atom touches, and how far the atom is past the last.
  TERCET_INLINE static uint32_t locate(Bits<Real> fraction, MeshAxis axis, uint32_t order,
                                       Real& offset) {
    const uint32_t planes = axis.planes;
    constexpr unsigned point = sizeof(Real) == 4 ? 32 : 51;
    const uint64_t scaled = uint64_t{fraction >> (8 * sizeof(Real) - point)} * planes;
    offset = static_cast<Real>(static_cast<Bits<Real>>(scaled % (uint64_t{1} << point))) *
             (Real{1} / (uint64_t{1} << point));
    const uint32_t before = order - 1;
    const auto last = static_cast<uint32_t>(scaled >> point);
    const uint32_t start = last >= before ? last - before : last + planes - before;
    if (axis.held == planes) return start;
    // An atom that has left the brick has outrun the list too, and its step is not kept.
    return lesser(start - axis.first + (start < axis.first ? planes : 0), axis.held - order);
  }

  TERCET_INLINE Stencil(Bits<Real> fraction, MeshAxis axis, uint32_t given_order)
      : size(axis.held) {
    const uint32_t order = order_of(given_order);
    Real t = 0;
    first = locate(fraction, axis, order, t);
    set_spline<Real>(t, order, weights, slopes);
  }

  [[nodiscard]] TERCET_INLINE uint32_t plane(uint32_t k) const {
    const uint32_t at = first + k;
    return at < size ? at : at - size;
  }
};

/// Calls `run` with the spline order as a constant if it is a common one, and otherwise with 0.
template <class Run>
void with_order(uint32_t order, Run run) {
  switch (order) {
    case 4: return run(std::integral_constant<uint32_t, 4>{});
    case 6: return run(std::integral_constant<uint32_t, 6>{});
    case 8: return run(std::integral_constant<uint32_t, 8>{});
    default: return run(std::integral_constant<uint32_t, 0>{});
  }
}

/// Turns one wave of charge into one of potential.
template <class Real>
TERCET_INLINE Tally solve_wave(const State& state, const Mesh<Real>& mesh, uint32_t index) {
  const Vec3<uint32_t> size = mesh.size;
  const uint32_t half = size.z / 2 + 1;
  const uint32_t x = index / half / mesh.rows.count;
  const uint32_t y = mesh.rows.first + index / half % mesh.rows.count;
  const uint32_t z = index % half;
  const auto centred = [](uint32_t k, uint32_t count) {
    return static_cast<Real>(static_cast<int32_t>(2 * k > count ? k - count : k));
  };
  const Cell& cell = state.cell();
  const Vec3<Real> k = Real(2 * pi) *
                       Vec3<Real>{centred(x, size.x), centred(y, size.y), static_cast<Real>(z)} *
                       transposed(cell.inverse.as<Real>());
  const Real k2 = dot(k, k);
  // As in DL_POLY, waves outside a sphere just beyond the least Nyquist wave number are dropped.
  const Vec3<Real> widths = cell.widths.as<Real>();
  const Vec3<Real> planes = size.as<Real>();
  const Real coarsest =
      largest_of(Vec3<Real>{widths.x / planes.x, widths.y / planes.y, widths.z / planes.z});
  if (x + y + z == 0 || k2 * square(coarsest) > Real(square(1.05 * pi))) {
    mesh.spectrum[index] = {0, 0};
    return {};
  }
  const Real width = Real(0.25) / square(static_cast<Real>(mesh.alpha));
  const Real gain = Real(4 * pi) * exp(-k2 * width) / (k2 * static_cast<Real>(cell.volume)) *
                    mesh.sharpening[x] * mesh.sharpening[size.x + y] *
                    mesh.sharpening[size.x + size.y + z];
  const Complex<Real> charge = mesh.spectrum[index];
  mesh.spectrum[index] = {gain * charge.real, gain * charge.imaginary};
  const double share = z == 0 || 2 * z == size.z ? 0.5 : 1;
  const double energy = share * gain * (square(charge.real) + square(charge.imaginary));
  const Vec3d wave = k.template as<double>();
  return {energy, energy * (scalar_matrix(1) - 2. * (1 / k2 + width) * outer(wave, wave))};
}

/// Adds the self energy, and that of the background that neutralises a net charge.
template <class Real>
TERCET_INLINE void close_mesh_tally(const State& state, const Mesh<Real>& mesh,
                                    const Tally& waves) {
  const double background = -pi / 2 * square(mesh.net_charge / mesh.alpha) / state.cell().volume;
  state.globals->tallies.mesh = {
      waves.energy + background - mesh.alpha * std::numbers::inv_sqrtpi * mesh.charge_squares,
      waves.stress + scalar_matrix(background)};
}

template <class Real>
struct MeshWork {
  State state;
  Mesh<Real> mesh;
  const Slot<Real>* slots;
  ForceSum<Real> sum;
};

/// The force on a charge, from the potential's gradient by planes.
template <class Real>
TERCET_INLINE Vec3<Real> mesh_force(const MeshWork<Real>& work, Real charge, Vec3<Real> gradient) {
  const Vec3<Real> planes = work.mesh.size.template as<Real>();
  return -charge * Vec3<Real>{planes.x * gradient.x, planes.y * gradient.y, planes.z * gradient.z} *
         transposed(work.state.cell().inverse.template as<Real>());
}

/// Adds the force of the mesh on one atom, and returns it.
template <class Real, uint32_t Order>
TERCET_INLINE Vec3d gather_force(const MeshWork<Real>& work, uint32_t slot) {
  const Mesh<Real>& mesh = work.mesh;
  const Slot<Real> atom = work.slots[slot];
  if (atom.charge == 0) return {};
  using Along = Stencil<Real, Order>;
  const uint32_t order = Along::order_of(mesh.order);
  const Along x(atom.x, mesh.brick.x, order);
  const Along y(atom.y, mesh.brick.y, order);
  const Along z(atom.z, mesh.brick.z, order);
  // Sums across x and y come first, for each z.
  std::array<Real, Along::room> plain{};
  std::array<Real, Along::room> by_x{};
  std::array<Real, Along::room> by_y{};
  for (uint32_t i = 0; i < order; ++i) {
    for (uint32_t j = 0; j < order; ++j) {
      const Real* row = mesh.values + mesh.brick.row(x.plane(i), y.plane(j));
      const Real both = x.weights[i] * y.weights[j];
      const Real slope_x = x.slopes[i] * y.weights[j];
      const Real slope_y = x.weights[i] * y.slopes[j];
      for (uint32_t k = 0; k < order; ++k) {
        const Real potential = row[z.plane(k)];
        plain[k] = fused(both, potential, plain[k]);
        by_x[k] = fused(slope_x, potential, by_x[k]);
        by_y[k] = fused(slope_y, potential, by_y[k]);
      }
    }
  }
  Vec3<Real> gradient{};
  for (uint32_t k = 0; k < order; ++k) {
    gradient = gradient +
               Vec3<Real>{by_x[k] * z.weights[k], by_y[k] * z.weights[k], plain[k] * z.slopes[k]};
  }
  const Vec3<Real> force = mesh_force(work, atom.charge, gradient);
  work.sum.add_at_slot(work.state, slot, force);
  return force.template as<double>();
}

/// A mesh does not conserve momentum by itself.
template <class Real>
TERCET_INLINE void note_net_force(const MeshWork<Real>& work, Vec3d total) {
  work.state.globals->spurious_force = 1. / work.state.all_atoms * total;
}

}  // namespace tercet::md
