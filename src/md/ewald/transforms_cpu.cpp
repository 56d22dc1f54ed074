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
  static constexpr auto plan_forward = fftwf_plan_many_dft_r2c;
  static constexpr auto plan_backward = fftwf_plan_many_dft_c2r;
  static constexpr auto plan_complex = fftwf_plan_many_dft;
  static constexpr auto execute = fftwf_execute;
  static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct Fftw<double> {
  using Plan = fftw_plan;
  using Number = fftw_complex;
  static constexpr auto start = fftw_init_threads;
  static constexpr auto use_threads = fftw_plan_with_nthreads;
  static constexpr auto plan_forward = fftw_plan_many_dft_r2c;
  static constexpr auto plan_backward = fftw_plan_many_dft_c2r;
  static constexpr auto plan_complex = fftw_plan_many_dft;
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
  const Brick brick = mesh.brick;
  const uint32_t order = Along::order_of(mesh.order);
  const uint32_t begin = share * brick.x.held / shares;
  const uint32_t end = (share + 1) * brick.x.held / shares;
  std::fill(mesh.values + brick.row(begin, 0), mesh.values + brick.row(end, 0), Real{0});
  for (uint32_t slot = 0; slot < work.state.atoms; ++slot) {
    const Slot<Real>& atom = work.slots[slot];
    Real unused = 0;
    const uint32_t first = Along::locate(atom.x, brick.x, order, unused);
    const uint32_t past = first + order;
    if (atom.charge == 0 || ((first >= end || past <= begin) && past <= begin + brick.x.held))
      continue;
    const Along x(atom.x, brick.x, order);
    const Along y(atom.y, brick.y, order);
    const Along z(atom.z, brick.z, order);
    for (uint32_t i = 0; i < order; ++i) {
      if (x.plane(i) < begin || x.plane(i) >= end) continue;
      for (uint32_t j = 0; j < order; ++j) {
        spread_on_row(mesh.values + brick.row(x.plane(i), y.plane(j)),
                      atom.charge * x.weights[i] * y.weights[j], z, order);
      }
    }
  }
}

template <class Real>
class CpuTransforms final : public MeshTransforms<Real> {
  using Library = Fftw<Real>;

 public:
  explicit CpuTransforms(CpuExecutor& executor) : executor_(executor) { Library::start(); }

  void spread(const MeshWork<Real>& work) override {
    const uint32_t shares =
        std::min(static_cast<uint32_t>(executor_.threads()), work.mesh.brick.x.held);
    with_order(work.mesh.order, [&](auto order) {
      executor_.for_each_team<spread_on_planes<Real, order()>>(shares, work, shares);
    });
  }

  // A measured plan would depend on timings, and so would the rounding.
  Fourier plan_real(std::vector<int> size, int count, Real* values,
                    Complex<Real>* spectrum) override {
    const int points = std::reduce(size.begin(), size.end(), 1, std::multiplies());
    const int waves = points / size.back() * (size.back() / 2 + 1);
    const auto rank = static_cast<int>(size.size());
    auto* numbers = reinterpret_cast<Library::Number*>(spectrum);
    use_threads_for(count * points);
    return {runner(Library::plan_forward(rank, size.data(), count, values, nullptr, 1, points,
                                         numbers, nullptr, 1, waves, FFTW_ESTIMATE)),
            runner(Library::plan_backward(rank, size.data(), count, numbers, nullptr, 1, waves,
                                          values, nullptr, 1, points, FFTW_ESTIMATE))};
  }

  Fourier plan_columns(int length, int count, Complex<Real>* spectrum) override {
    auto* numbers = reinterpret_cast<Library::Number*>(spectrum);
    use_threads_for(2 * count * length);
    const auto plan = [&](int sign) {
      return runner(Library::plan_complex(1, &length, count, numbers, nullptr, count, 1, numbers,
                                          nullptr, count, 1, sign, FFTW_ESTIMATE));
    };
    return {plan(FFTW_FORWARD), plan(FFTW_BACKWARD)};
  }

 private:
  void use_threads_for(int points) const {
    constexpr int points_per_thread = 16384;
    Library::use_threads(std::min(executor_.threads(), points / points_per_thread + 1));
  }

  [[nodiscard]] std::function<void()> runner(Library::Plan plan) const {
    return
        [threads = executor_.threads(),
         owned = std::shared_ptr<std::remove_pointer_t<decltype(plan)>>(plan, Library::destroy)] {
          const trace::Kernel scope("transform");
          // FFTW wakes OpenMP's default team, whatever it was planned for.
          const int usual = omp_get_max_threads();
          omp_set_num_threads(threads);
          Library::execute(owned.get());
          omp_set_num_threads(usual);
        };
  }

  CpuExecutor& executor_;
};

}  // namespace

template <class Real>
std::unique_ptr<MeshTransforms<Real>> make_transforms(CpuExecutor& executor, Arrays& /*arrays*/,
                                                      const Model& /*model*/) {
  return std::make_unique<CpuTransforms<Real>>(executor);
}

template std::unique_ptr<MeshTransforms<float>> make_transforms(CpuExecutor&, Arrays&,
                                                                const Model&);
template std::unique_ptr<MeshTransforms<double>> make_transforms(CpuExecutor&, Arrays&,
                                                                 const Model&);

}  // namespace tercet::md
