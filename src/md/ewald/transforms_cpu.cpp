#include <fftw3.h>

#include "core/device/cpu_executor.hpp"
#include "md/ewald/transforms.hpp"

namespace tercet::md {
namespace {

/// FFTW's functions for one precision.
template <class Real>
struct Fftw;

template <>
struct Fftw<float> {
  using Plan = fftwf_plan;
  using Number = fftwf_complex;
  static constexpr auto start = fftwf_init_threads;
  static constexpr auto use_threads = fftwf_plan_with_nthreads;
  static constexpr auto plan_forward = fftwf_plan_dft_r2c_3d;
  static constexpr auto plan_backward = fftwf_plan_dft_c2r_3d;
  static constexpr auto execute = fftwf_execute;
  static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct Fftw<double> {
  using Plan = fftw_plan;
  using Number = fftw_complex;
  static constexpr auto start = fftw_init_threads;
  static constexpr auto use_threads = fftw_plan_with_nthreads;
  static constexpr auto plan_forward = fftw_plan_dft_r2c_3d;
  static constexpr auto plan_backward = fftw_plan_dft_c2r_3d;
  static constexpr auto execute = fftw_execute;
  static constexpr auto destroy = fftw_destroy_plan;
};

/// Adds a share of a charge to one row along z.
template <class Real, uint32_t Order>
void spread_on_row(Real* row, Real share, const Stencil<Real, Order>& z, uint32_t order) {
  if (z.first + order > z.size) {
    for (uint32_t k = 0; k < order; ++k) row[z.plane(k)] += share * z.weights[k];
  } else {
    for (uint32_t k = 0; k < order; ++k) (row + z.first)[k] += share * z.weights[k];
  }
}

/// Spreads all charges on one thread's own x planes, so that no two threads add to one point.
template <class Real, uint32_t Order>
void spread_on_planes(const MeshWork<Real>& work, uint32_t shares, Team /*alone*/, uint32_t share) {
  using Along = Stencil<Real, Order>;
  const Mesh<Real>& mesh = work.mesh;
  const Vec3<uint32_t> size = mesh.size;
  const uint32_t order = Along::order_of(mesh.order);
  const uint32_t begin = share * size.x / shares;
  const uint32_t end = (share + 1) * size.x / shares;
  std::fill(mesh.values + begin * size.y * size.z, mesh.values + end * size.y * size.z, Real{0});
  for (uint32_t slot = 0; slot < work.state.atoms; ++slot) {
    const Slot<Real>& atom = work.slots[slot];
    Real unused = 0;
    const uint32_t first = Along::locate(atom.x, size.x, order, unused);
    const uint32_t past = first + order;
    if (atom.charge == 0 || ((first >= end || past <= begin) && past <= begin + size.x)) continue;
    const Along x(atom.x, size.x, order);
    const Along y(atom.y, size.y, order);
    const Along z(atom.z, size.z, order);
    for (uint32_t i = 0; i < order; ++i) {
      if (x.plane(i) < begin || x.plane(i) >= end) continue;
      for (uint32_t j = 0; j < order; ++j) {
        spread_on_row(mesh.values + (x.plane(i) * size.y + y.plane(j)) * size.z,
                      atom.charge * x.weights[i] * y.weights[j], z, order);
      }
    }
  }
}

template <class Real>
class CpuTransforms final : public MeshTransforms<Real> {
  using Library = Fftw<Real>;

 public:
  CpuTransforms(CpuExecutor& executor, const Mesh<Real>& mesh) : executor_(executor) {
    constexpr uint32_t points_per_thread = 16384;
    Library::start();
    Library::use_threads(
        std::min(executor.threads(), static_cast<int>(mesh.points() / points_per_thread + 1)));
    const auto [x, y, z] = mesh.size.template as<int>();
    auto* spectrum = reinterpret_cast<Library::Number*>(mesh.spectrum);
    // A measured plan would depend on timings, and so would the rounding.
    forward_ = Library::plan_forward(x, y, z, mesh.values, spectrum, FFTW_ESTIMATE);
    backward_ = Library::plan_backward(x, y, z, spectrum, mesh.values, FFTW_ESTIMATE);
  }

  ~CpuTransforms() override {
    Library::destroy(forward_);
    Library::destroy(backward_);
  }

  void forward(const MeshWork<Real>& work) override {
    const uint32_t shares = std::min(static_cast<uint32_t>(executor_.threads()), work.mesh.size.x);
    with_order(work.mesh.order, [&](auto order) {
      executor_.for_each_team<spread_on_planes<Real, order()>>(shares, work, shares);
    });
    const trace::Kernel scope("transform");
    Library::execute(forward_);
  }

  void backward(const MeshWork<Real>& /*work*/) override {
    const trace::Kernel scope("transform");
    Library::execute(backward_);
  }

 private:
  CpuExecutor& executor_;
  Library::Plan forward_, backward_;
};

}  // namespace

template <class Real>
std::unique_ptr<MeshTransforms<Real>> make_transforms(CpuExecutor& executor, Memory& /*memory*/,
                                                      const Model& /*model*/,
                                                      const Mesh<Real>& mesh) {
  return std::make_unique<CpuTransforms<Real>>(executor, mesh);
}

template std::unique_ptr<MeshTransforms<float>> make_transforms(CpuExecutor&, Memory&, const Model&,
                                                                const Mesh<float>&);
template std::unique_ptr<MeshTransforms<double>> make_transforms(CpuExecutor&, Memory&,
                                                                 const Model&, const Mesh<double>&);

}  // namespace tercet::md
