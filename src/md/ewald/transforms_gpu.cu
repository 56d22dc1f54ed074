#include "core/device/gpu_executor.cuh"
#include "md/ewald/cufft.cuh"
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
__global__ __launch_bounds__(kernels::block) void spread(
    const __grid_constant__ MeshWork<Real> work, ChargeSums<Real> sums) {
  using Along = Stencil<Real, Order>;
  using Word = typename ChargeSums<Real>::Word;
  const Vec3<uint32_t> size = work.mesh.size;
  const uint32_t order = Along::order_of(work.mesh.order);
  const uint32_t slot = blockIdx.x * (kernels::block / order) + threadIdx.x / order;
  const uint32_t k = threadIdx.x % order;
  if (threadIdx.x >= kernels::block / order * order || slot >= work.state.atoms) return;
  const Slot<Real> atom = work.slots[slot];
  if (atom.charge == 0) return;
  const Along x(atom.x, size.x, order);
  const Along y(atom.y, size.y, order);
  const Along z(atom.z, size.z, order);
  Real charge = 0;
  for (uint32_t n = 0; n < order; ++n) charge = n == k ? z.weights[n] : charge;
  charge *= atom.charge / sums.unit;
  Word* plane = sums.words + z.plane(k);
  for (uint32_t i = 0; i < order; ++i) {
    for (uint32_t j = 0; j < order; ++j) {
      const auto part =
          static_cast<std::make_signed_t<Word>>(rint(charge * x.weights[i] * y.weights[j]));
      atomicAdd(plane + (x.plane(i) * size.y + y.plane(j)) * size.z, static_cast<Word>(part));
    }
  }
}

template <class Real>
TERCET_INLINE void take_charge(const MeshWork<Real>& work, const ChargeSums<Real>& sums,
                               uint32_t point) {
  const auto sum = static_cast<Real>(
      static_cast<std::make_signed_t<typename ChargeSums<Real>::Word>>(sums.words[point]));
  if (abs(sum) > ChargeSums<Real>::limit) work.state.report(Fault::mesh_overflow, 0);
  work.mesh.values[point] = sum * sums.unit;
  sums.words[point] = 0;
}

template <class Real>
class GpuTransforms final : public MeshTransforms<Real> {
 public:
  GpuTransforms(GpuExecutor& executor, Memory& memory, const Model& model, const Mesh<Real>& mesh)
      : executor_(executor),
        forward_(size_of(mesh), sizeof(Real) == 4 ? CUFFT_R2C : CUFFT_D2Z),
        backward_(size_of(mesh), sizeof(Real) == 4 ? CUFFT_C2R : CUFFT_Z2D) {
    const double most = model.largest_charge * (8 + 8. * model.atoms() / mesh.points());
    sums_ = {memory.allocate_zeros<typename ChargeSums<Real>::Word>(mesh.points()),
             static_cast<Real>(std::exp2(std::ceil(std::log2(std::max(most, 1e-6)))) /
                               ChargeSums<Real>::limit)};
  }

  void forward(const MeshWork<Real>& work) override {
    const uint32_t per_block = kernels::block / work.mesh.order;
    with_order(work.mesh.order, [&]<uint32_t Order>(std::integral_constant<uint32_t, Order>) {
      const trace::Kernel scope("spread");
      spread<Real, Order><<<(work.state.atoms + per_block - 1) / per_block, kernels::block, 0,
                            executor_.stream()>>>(work, sums_);
    });
    executor_.for_each<take_charge<Real>>(work.mesh.points(), work, sums_);
    const trace::Kernel scope("transform");
    forward_.execute(work.mesh.values, work.mesh.spectrum, executor_.stream());
  }

  void backward(const MeshWork<Real>& work) override {
    const trace::Kernel scope("transform");
    backward_.execute(work.mesh.spectrum, work.mesh.values, executor_.stream());
  }

 private:
  static std::array<int, 3> size_of(const Mesh<Real>& mesh) {
    const Vec3<int> size = mesh.size.template as<int>();
    return {size.x, size.y, size.z};
  }

  GpuExecutor& executor_;
  CufftPlan forward_, backward_;
  ChargeSums<Real> sums_;
};

}  // namespace

template <class Real>
std::unique_ptr<MeshTransforms<Real>> make_transforms(GpuExecutor& executor, Memory& memory,
                                                      const Model& model, const Mesh<Real>& mesh) {
  return std::make_unique<GpuTransforms<Real>>(executor, memory, model, mesh);
}

template std::unique_ptr<MeshTransforms<float>> make_transforms(GpuExecutor&, Memory&, const Model&,
                                                                const Mesh<float>&);
template std::unique_ptr<MeshTransforms<double>> make_transforms(GpuExecutor&, Memory&,
                                                                 const Model&, const Mesh<double>&);

}  // namespace tercet::md
