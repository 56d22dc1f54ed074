#include "core/device/gpu_executor.cuh"
#include "md/ewald/cufft.cuh"
#include "md/ewald/patches.hpp"
#include "md/ewald/transforms.hpp"

namespace tercet::md {
namespace {

/// Charges are summed in fixed point, so that their order does not matter.
template <class Real>
struct ChargeSums {
  using Word = std::conditional_t<sizeof(Real) == 4, unsigned, unsigned long long>;
  /// Half the signed range. The other half is there to catch an overflow.
  static constexpr Real limit = sizeof(Real) == 4 ? 0x1p30 : 0x1p62;

  Word* words;
  Real unit;
};

/// A thread to each z plane of each atom, so that the atomics of neighbouring threads coalesce.
template <class Real, uint32_t Order>
__global__ __launch_bounds__(kernels::block) void spread_charges(
    Guard guard, const __grid_constant__ MeshWork<Real> work, ChargeSums<Real> sums) {
  if (guard.closed()) return;
  using Along = Stencil<Real, Order>;
  using Word = typename ChargeSums<Real>::Word;
  const Brick brick = work.mesh.brick;
  const uint32_t order = Along::order_of(work.mesh.order);
  const uint32_t slot = blockIdx.x * (kernels::block / order) + threadIdx.x / order;
  const uint32_t k = threadIdx.x % order;
  if (threadIdx.x >= kernels::block / order * order || slot >= work.state.atoms) return;
  const Slot<Real> atom = work.slots[slot];
  if (atom.charge == 0) return;
  const Along x(atom.x, brick.x, order);
  const Along y(atom.y, brick.y, order);
  const Along z(atom.z, brick.z, order);
  Real charge = 0;
  for (uint32_t n = 0; n < order; ++n) charge = n == k ? z.weights[n] : charge;
  charge *= atom.charge / sums.unit;
  Word* plane = sums.words + z.plane(k);
  for (uint32_t i = 0; i < order; ++i) {
    for (uint32_t j = 0; j < order; ++j) {
      const auto part =
          static_cast<std::make_signed_t<Word>>(rint(charge * x.weights[i] * y.weights[j]));
      atomicAdd(plane + brick.row(x.plane(i), y.plane(j)), static_cast<Word>(part));
    }
  }
}

template <class Real>
TERCET_INLINE void take_charge(const MeshWork<Real>& work, const ChargeSums<Real>& sums,
                               uint32_t point) {
  const auto sum = static_cast<Real>(
      static_cast<std::make_signed_t<typename ChargeSums<Real>::Word>>(sums.words[point]));
  if (abs(sum) > ChargeSums<Real>::limit) work.state.report(Fault::mesh_overflow);
  work.mesh.values[point] = sum * sums.unit;
  sums.words[point] = 0;
}

template <class Real>
class GpuTransforms final : public MeshTransforms<Real> {
 public:
  GpuTransforms(GpuExecutor& executor, Arrays& arrays, const Model& model)
      : executor_(executor), arrays_(arrays) {
    const auto [x, y, z] = model.settings.interactions.electrostatics.grid;
    const double most = model.largest_charge * (8 + 8. * model.atoms / (x * y * z));
    sums_.unit = static_cast<Real>(std::exp2(std::ceil(std::log2(std::max(most, 1e-6)))) /
                                   ChargeSums<Real>::limit);
  }

  void fit(const Brick& brick) override { arrays_.fit_zeros(sums_.words, brick.points()); }

  void spread(const MeshWork<Real>& work) override {
    if (work.state.atoms == 0) return;
    bool done = false;
    if constexpr (single) done = spread_on_patches(executor_, work, sums_.words, sums_.unit);
    if (!done) spread_directly(work);
    executor_.for_each<take_charge<Real>>(work.mesh.brick.points(), work, sums_);
  }

  Fourier plan_real(std::vector<int> size, int count, Real* values,
                    Complex<Real>* spectrum) override {
    const auto plan = [&](cufftType type) {
      return std::make_shared<CufftPlan>(size, count, false, type);
    };
    return {runner(plan(single ? CUFFT_R2C : CUFFT_D2Z), values, spectrum, CUFFT_FORWARD),
            runner(plan(single ? CUFFT_C2R : CUFFT_Z2D), spectrum, values, CUFFT_INVERSE)};
  }

  Fourier plan_columns(int length, int count, Complex<Real>* spectrum) override {
    const auto plan = std::make_shared<CufftPlan>(std::vector{length}, count, true,
                                                  single ? CUFFT_C2C : CUFFT_Z2Z);
    return {runner(plan, spectrum, spectrum, CUFFT_FORWARD),
            runner(plan, spectrum, spectrum, CUFFT_INVERSE)};
  }

 private:
  static constexpr bool single = sizeof(Real) == 4;

  void spread_directly(const MeshWork<Real>& work) {
    const uint32_t per_block = kernels::block / work.mesh.order;
    with_order(work.mesh.order, [&]<uint32_t Order>(std::integral_constant<uint32_t, Order>) {
      const trace::Kernel scope("spread");
      executor_.launch(spread_charges<Real, Order>, (work.state.atoms + per_block - 1) / per_block,
                       kernels::block, work, sums_);
    });
  }

  std::function<void()> runner(std::shared_ptr<CufftPlan> plan, void* from, void* to,
                               int direction) {
    return [=, this] {
      const trace::Kernel scope("transform");
      plan->execute(from, to, direction, executor_.stream());
    };
  }

  GpuExecutor& executor_;
  Arrays& arrays_;
  ChargeSums<Real> sums_{};
};

}  // namespace

template <class Real>
std::unique_ptr<MeshTransforms<Real>> make_transforms(GpuExecutor& executor, Arrays& arrays,
                                                      const Model& model) {
  return std::make_unique<GpuTransforms<Real>>(executor, arrays, model);
}

template std::unique_ptr<MeshTransforms<float>> make_transforms(GpuExecutor&, Arrays&,
                                                                const Model&);
template std::unique_ptr<MeshTransforms<double>> make_transforms(GpuExecutor&, Arrays&,
                                                                 const Model&);

}  // namespace tercet::md
