// Splines are worked out for a vector of atoms at once. Then each atom meets the mesh in windows,
// which are vectors of points along z.
#include <span>
#include <utility>

#include "core/device/cpu_executor.hpp"
#include "core/lanes.hpp"
#include "md/ewald/mesh_stages.hpp"

namespace tercet::md {
namespace {

/// The stencils of a batch of atoms along one axis.
template <class Real, uint32_t Order>
struct Stencils {
  using V = Lanes<Real>;
  using One = Stencil<Real, Order>;
  using Values = std::array<V, One::room>;

  uint32_t size, order;
  std::array<uint32_t, V::count> first;
  Values weights, slopes;
  /// Where each plane that an atom touches begins in the brick.
  std::array<std::array<uint32_t, V::count>, One::room> starts;

  Stencils(std::span<const Slot<Real>> atoms, Bits<Real> Slot<Real>::* fraction, MeshAxis axis,
           uint32_t stride, uint32_t given_order)
      : size(axis.held), order(One::order_of(given_order)) {
    const V offsets = V::from([&](uint32_t k) {
      Real offset = 0;
      first[k] = One::locate(atoms[lesser<std::size_t>(k, atoms.size() - 1)].*fraction, axis, order,
                             offset);
      return offset;
    });
    set_spline<Real>(offsets, One::order_of(order), weights, slopes);
    const hn::Rebind<uint32_t, typename V::Tag> tag;
    for (uint32_t k = 0; k < One::order_of(order); ++k) {
      const auto at = hn::Add(hn::LoadU(tag, first.data()), hn::Set(tag, k));
      const auto wrapped = hn::Min(at, hn::Sub(at, hn::Set(tag, size)));
      hn::StoreU(hn::Mul(wrapped, hn::Set(tag, stride)), tag, starts[k].data());
    }
  }

  [[nodiscard]] uint32_t plane(uint32_t atom, uint32_t k) const {
    const uint32_t at = first[atom] + k;
    return at < size ? at : at - size;
  }

  /// Calls `visit` with each window's first point, and what lays an atom's values out over it.
  template <class Window, class Visit>
  void for_each_window(uint32_t atom, Visit visit) const {
    constexpr uint32_t width = Window::count;
    const uint32_t end = One::order_of(order);
    const auto visit_from = [&](uint32_t start, uint32_t k, uint32_t skipped) {
      visit(start, [&](const Values& values) {
        return Window::from([&](uint32_t point) {
          return point >= skipped && k + point - skipped < end ? values[k + point - skipped][atom]
                                                               : 0;
        });
      });
    };
    if (Order > 0 && first[atom] + (Order + width - 1) / width * width <= size) {
      for (uint32_t k = 0; k < Order; k += width) visit_from(first[atom] + k, k, 0);
      return;
    }
    // A window that would leave its row is moved back, and the next starts the row again.
    for (uint32_t k = 0; k < end;) {
      const uint32_t start = lesser(plane(atom, k), size - width);
      const uint32_t skipped = plane(atom, k) - start;
      visit_from(start, k, skipped);
      k += width - skipped;
    }
  }
};

/// Calls `run` with the order as `with_order` does, and a vector that is no wider than a row.
template <class Real, class Run>
void with_window(const Mesh<Real>& mesh, Run run) {
  with_order(mesh.order, [&](auto order) {
    using Window = Lanes<Real, (order() > 4 ? 8 : 4)>;
    if (mesh.brick.z.held >= Window::count) {
      run(order, Window{});
    } else {
      run(std::integral_constant<uint32_t, 0>{}, Lanes<Real, 1>{});
    }
  });
}

template <class Real>
std::span<const Slot<Real>> batch_at(const MeshWork<Real>& work, uint32_t slot) {
  return {work.slots + slot, lesser(work.state.atoms - slot, Lanes<Real>::count)};
}

template <uint32_t Order, class Real>
Vec3<Stencils<Real, Order>> stencils_of(std::span<const Slot<Real>> atoms, const Brick& brick,
                                        uint32_t order) {
  return {{atoms, &Slot<Real>::x, brick.x, brick.row(1, 0), order},
          {atoms, &Slot<Real>::y, brick.y, brick.row(0, 1), order},
          {atoms, &Slot<Real>::z, brick.z, 1, order}};
}

/// Leaves out the x planes that are not among `points`.
template <class Window, class Real, uint32_t Order>
void spread_atom(Real* values, Slice points, const Vec3<Stencils<Real, Order>>& along,
                 uint32_t atom, Real charge) {
  const uint32_t order = Stencil<Real, Order>::order_of(along.x.order);
  along.z.template for_each_window<Window>(atom, [&](uint32_t start, auto laid_out) {
    const Window z_shares = Window(charge) * laid_out(along.z.weights);
    std::array<std::size_t, Stencil<Real, Order>::room> rows;
    std::array<Window, Stencil<Real, Order>::room> shares;
    for (uint32_t j = 0; j < order; ++j) {
      rows[j] = along.y.starts[j][atom];
      shares[j] = Window(along.y.weights[j][atom]) * z_shares;
    }
    for (uint32_t i = 0; i < order; ++i) {
      const uint32_t plane = along.x.starts[i][atom];
      if (plane - points.first >= points.count) continue;
      Real* corner = values + plane + start;
      const Window weight(along.x.weights[i][atom]);
      for (uint32_t j = 0; j < order; ++j)
        fused(weight, shares[j], Window::load(corner + rows[j])).store(corner + rows[j]);
    }
  });
}

/// Spreads all charges on one thread's own x planes, so that no two threads add to one point.
template <class Real, uint32_t Order, class Window>
void spread_on_planes(const MeshWork<Real>& work, uint32_t shares, Team /*alone*/, uint32_t share) {
  const Brick brick = work.mesh.brick;
  const uint32_t order = Stencil<Real, Order>::order_of(work.mesh.order);
  const uint32_t begin = share * brick.x.held / shares;
  const uint32_t end = (share + 1) * brick.x.held / shares;
  Real* values = work.mesh.values;
  const Slice points{brick.row(begin, 0), brick.row(end - begin, 0)};
  std::fill_n(values + points.first, points.count, Real{0});
  const auto touches = [&](const Slot<Real>& atom) {
    Real unused = 0;
    const uint32_t first = Stencil<Real, Order>::locate(atom.x, brick.x, order, unused);
    const uint32_t past = first + order;
    return atom.charge != 0 && ((first < end && past > begin) || past > begin + brick.x.held);
  };
  for (uint32_t slot = 0; slot < work.state.atoms; slot += Lanes<Real>::count) {
    const auto atoms = batch_at(work, slot);
    if (std::ranges::none_of(atoms, touches)) continue;
    const auto along = stencils_of<Order>(atoms, brick, order);
    for (uint32_t atom = 0; atom < atoms.size(); ++atom) {
      if (atoms[atom].charge != 0)
        spread_atom<Window>(values, points, along, atom, atoms[atom].charge);
    }
  }
}

/// Of the potential, by planes.
template <class Window, class Real, uint32_t Order>
Vec3<Real> gradient_at(const Real* values, const Vec3<Stencils<Real, Order>>& along,
                       uint32_t atom) {
  const uint32_t order = Stencil<Real, Order>::order_of(along.x.order);
  Vec3<Window> gradient{};
  along.z.template for_each_window<Window>(atom, [&](uint32_t start, auto laid_out) {
    Vec3<Window> sums{};
    for (uint32_t i = 0; i < order; ++i) {
      const Real* corner = values + along.x.starts[i][atom] + start;
      Window plain(0);
      Window by_y(0);
      for (uint32_t j = 0; j < order; ++j) {
        const Window potential = Window::load(corner + along.y.starts[j][atom]);
        plain = fused(Window(along.y.weights[j][atom]), potential, plain);
        by_y = fused(Window(along.y.slopes[j][atom]), potential, by_y);
      }
      const Window weight(along.x.weights[i][atom]);
      sums = {fused(Window(along.x.slopes[i][atom]), plain, sums.x), fused(weight, by_y, sums.y),
              fused(weight, plain, sums.z)};
    }
    const Window weights = laid_out(along.z.weights);
    gradient = {fused(sums.x, weights, gradient.x), fused(sums.y, weights, gradient.y),
                fused(sums.z, laid_out(along.z.slopes), gradient.z)};
  });
  return {gradient.x.sum(), gradient.y.sum(), gradient.z.sum()};
}

constexpr uint32_t gathered_together = 256;

/// Adds the forces on a run of atoms, and leaves their sum.
template <class Real, uint32_t Order, class Window>
void gather_forces(const MeshWork<Real>& work, Vec3d* totals, Team /*alone*/, uint32_t run) {
  const Brick brick = work.mesh.brick;
  const ForceSum<Real> sum = work.sum;
  const uint32_t order = work.mesh.order;
  const uint32_t end = lesser((run + 1) * gathered_together, work.state.atoms);
  Vec3d total{};
  for (uint32_t slot = run * gathered_together; slot < end; slot += Lanes<Real>::count) {
    const auto atoms = batch_at(work, slot);
    const auto along = stencils_of<Order>(atoms, brick, order);
    std::array<Vec3<Real>, Lanes<Real>::count> gradients;
    for (uint32_t atom = 0; atom < atoms.size(); ++atom) {
      if (atoms[atom].charge != 0)
        gradients[atom] = gradient_at<Window>(work.mesh.values, along, atom);
    }
    for (uint32_t atom = 0; atom < atoms.size(); ++atom) {
      if (atoms[atom].charge == 0) continue;
      const Vec3<Real> force = mesh_force(work, atoms[atom].charge, gradients[atom]);
      sum.add_at_slot(work.state, slot + atom, force, true);
      total = total + force.template as<double>();
    }
  }
  totals[run] = total;
}

template <class Real>
void amplify_wave(Complex<Real>* spectrum, const Real* gains, uint32_t index) {
  spectrum[index] = {gains[index] * spectrum[index].real, gains[index] * spectrum[index].imaginary};
}

}  // namespace

template <class Real>
void spread_on_mesh(CpuExecutor& executor, const MeshWork<Real>& work) {
  const uint32_t shares = lesser(static_cast<uint32_t>(executor.threads()), work.mesh.brick.x.held);
  with_window(work.mesh, [&]<class Window>(auto order, Window /*chosen*/) {
    executor.for_each_team<spread_on_planes<Real, order(), Window>>(shares, work, shares);
  });
}

template <class Real>
void MeshStages<CpuExecutor, Real>::gather(CpuExecutor& executor, const MeshWork<Real>& work) {
  const uint32_t runs = (work.state.atoms + gathered_together - 1) / gathered_together;
  std::vector<Vec3d> totals(runs);
  with_window(work.mesh, [&]<class Window>(auto order, Window /*chosen*/) {
    executor.for_each_team<gather_forces<Real, order(), Window>>(runs, work, totals.data());
  });
  note_net_force(work, std::accumulate(totals.begin(), totals.end(), Vec3d{}));
}

// A kept gain gives the same bits as one worked out afresh.
template <class Real>
void MeshStages<CpuExecutor, Real>::solve(CpuExecutor& executor, const State& state,
                                          const Mesh<Real>& mesh, bool measure) {
  const auto edges = std::bit_cast<std::array<double, 9>>(state.cell().edges);
  const bool changed = std::exchange(edges_, edges) != edges;
  if (changed) gains_.clear();
  if (changed || measure) {
    solve_waves(executor, state, mesh, measure);
    return;
  }
  if (gains_.empty()) {
    std::vector<Complex<Real>> response(mesh.waves(), {1, 0});
    Mesh<Real> probe = mesh;
    probe.spectrum = response.data();
    solve_waves(executor, state, probe, false);
    for (const Complex<Real>& wave : response) gains_.push_back(wave.real);
  }
  executor.for_each<amplify_wave<Real>>(mesh.waves(), mesh.spectrum, gains_.data());
}

template void spread_on_mesh(CpuExecutor&, const MeshWork<float>&);
template void spread_on_mesh(CpuExecutor&, const MeshWork<double>&);
template class MeshStages<CpuExecutor, float>;
template class MeshStages<CpuExecutor, double>;

}  // namespace tercet::md
