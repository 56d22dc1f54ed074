#include <fftw3.h>

#include "core/device/cpu_executor.hpp"
#include "core/device/threads.hpp"
#include "md/ewald/mesh_stages.hpp"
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
  static constexpr auto plan_axis = fftwf_plan_guru_dft;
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
  static constexpr auto plan_axis = fftw_plan_guru_dft;
  static constexpr auto execute = fftw_execute;
  static constexpr auto destroy = fftw_destroy_plan;
};

template <class Real>
class CpuTransforms final : public MeshTransforms<Real> {
  using Library = Fftw<Real>;
  using OwnedPlan = std::shared_ptr<std::remove_pointer_t<typename Library::Plan>>;
  using Plans = std::vector<OwnedPlan>;

 public:
  explicit CpuTransforms(CpuExecutor& executor) : executor_(executor) { Library::start(); }

  void spread(const MeshWork<Real>& work) override { spread_on_mesh(executor_, work); }

  // A measured plan would depend on timings, and so would the rounding. Estimated ones are twice as
  // fast out of place, so each axis is a pass between the spectrum and a spare one.
  Fourier plan_real(std::vector<int> size, int count, Real* values,
                    Complex<Real>* spectrum) override {
    const int length = size.back();
    const int half = length / 2 + 1;
    size.pop_back();
    const int rows = std::reduce(size.begin(), size.end(), count, std::multiplies());
    const auto spare = std::make_shared<std::vector<Complex<Real>>>(rows * half);
    auto* here = reinterpret_cast<Library::Number*>(spectrum);
    auto* there = reinterpret_cast<Library::Number*>(spare->data());
    if (size.size() % 2 == 1) std::swap(here, there);
    use_threads_for(rows * length);
    Plans forward{owned(Library::plan_forward(1, &length, rows, values, nullptr, 1, length, here,
                                              nullptr, 1, half, FFTW_ESTIMATE))};
    Plans backward{owned(Library::plan_backward(1, &length, rows, here, nullptr, 1, half, values,
                                                nullptr, 1, length, FFTW_ESTIMATE))};
    for (int stride = half; !size.empty(); size.pop_back(), std::swap(here, there)) {
      const int block = stride * size.back();
      const fftw_iodim axis{size.back(), stride, stride};
      const std::array others{fftw_iodim{rows * half / block, block, block},
                              fftw_iodim{stride, 1, 1}};
      forward.push_back(owned(Library::plan_axis(1, &axis, 2, others.data(), here, there,
                                                 FFTW_FORWARD, FFTW_ESTIMATE)));
      backward.push_back(owned(Library::plan_axis(1, &axis, 2, others.data(), there, here,
                                                  FFTW_BACKWARD, FFTW_ESTIMATE)));
      stride = block;
    }
    std::ranges::reverse(backward);
    return {runner(forward, spare), runner(backward, spare)};
  }

  Fourier plan_columns(int length, int count, Complex<Real>* spectrum) override {
    auto* numbers = reinterpret_cast<Library::Number*>(spectrum);
    use_threads_for(2 * count * length);
    const auto plan = [&](int sign) {
      const fftw_iodim axis{length, count, count};
      const fftw_iodim columns{count, 1, 1};
      return runner({owned(
          Library::plan_axis(1, &axis, 1, &columns, numbers, numbers, sign, FFTW_ESTIMATE))});
    };
    return {plan(FFTW_FORWARD), plan(FFTW_BACKWARD)};
  }

 private:
  void use_threads_for(int points) const {
    constexpr int points_per_thread = 16384;
    Library::use_threads(std::min(executor_.threads(), points / points_per_thread + 1));
  }

  static OwnedPlan owned(Library::Plan plan) { return {plan, Library::destroy}; }

  /// It keeps the `memory` that the plans work in.
  [[nodiscard]] std::function<void()> runner(const Plans& plans,
                                             const std::shared_ptr<void>& memory = {}) const {
    return [threads = executor_.threads(), plans, memory] {
      const trace::Kernel scope("transform");
      // FFTW wakes OpenMP's default team, whatever it was planned for.
      const UseThreads team(threads);
      for (const OwnedPlan& plan : plans) Library::execute(plan.get());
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
