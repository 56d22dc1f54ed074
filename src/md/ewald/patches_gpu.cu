// Atoms that follow one another in the slots are close, so their stencils overlap. A block takes a
// warp's worth of them, and works on their patch of the mesh in shared memory.
#include "core/device/gpu_executor.cuh"
#include "md/ewald/patches.hpp"

namespace tercet::md {
namespace {

constexpr unsigned warps = kernels::block / warp_size;
constexpr unsigned most_points = 4608;
constexpr unsigned longest_side = 64;

__device__ int least_in_warp(int value) {
  for (unsigned step = 1; step < warp_size; step *= 2)
    value = min(value, __shfl_xor_sync(all_lanes, value, step));
  return value;
}

template <uint32_t Order, bool Slopes>
struct Patch {
  struct Axis {
    float weights[warp_size][Order + 1];  ///< padded, against bank conflicts
    float slopes[Slopes ? warp_size : 1][Order + 1];
    uint32_t firsts[warp_size];  ///< of each atom's planes, from the patch's first
    uint32_t corner, side, planes, stride;
    uint32_t offsets[longest_side];

    __device__ uint32_t offset(uint32_t plane) const { return (corner + plane) % planes * stride; }
  };

  Axis axes[3];
  float charges[warp_size];

  /// A warp to each axis, and a lane to each atom.
  __device__ void fit(const MeshWork<float>& work) {
    const unsigned lane = threadIdx.x % warp_size;
    const unsigned warp = threadIdx.x / warp_size;
    const uint32_t slot = blockIdx.x * warp_size + lane;
    const Slot<float> atom = work.slots[min(slot, work.state.atoms - 1)];
    const Brick& brick = work.mesh.brick;
    if (warp == 3) {
      charges[lane] = slot < work.state.atoms ? atom.charge : 0;
    } else {
      const Stencil<float, Order> stencil(warp == 0   ? atom.x
                                          : warp == 1 ? atom.y
                                                      : atom.z,
                                          warp == 0   ? brick.x
                                          : warp == 1 ? brick.y
                                                      : brick.z,
                                          Order);
      fit(axes[warp], stencil, warp == 0 ? brick.row(1, 0) : warp == 1 ? brick.row(0, 1) : 1);
    }
    __syncthreads();
  }

  __device__ static void fit(Axis& axis, const Stencil<float, Order>& stencil, uint32_t stride) {
    const unsigned lane = threadIdx.x % warp_size;
    const int planes = static_cast<int>(stencil.size);
    const int origin = __shfl_sync(all_lanes, static_cast<int>(stencil.first), 0);
    int ahead = static_cast<int>(stencil.first) - origin;
    ahead += 2 * ahead < -planes ? planes : 2 * ahead > planes ? -planes : 0;
    const int low = least_in_warp(ahead);
    const uint32_t side = Order - least_in_warp(-ahead) - low;
    const uint32_t corner = origin + low + planes;
    axis.firsts[lane] = ahead - low;
    if (lane == 0) {
      axis.corner = corner;
      axis.side = side;
      axis.planes = planes;
      axis.stride = stride;
    }
    for (uint32_t k = lane; k < min(side, longest_side); k += warp_size)
      axis.offsets[k] = (corner + k) % stencil.size * stride;
#pragma unroll
    for (uint32_t k = 0; k < Order; ++k) {
      axis.weights[lane][k] = stencil.weights[k];
      if constexpr (Slopes) axis.slopes[lane][k] = stencil.slopes[k];
    }
  }

  __device__ uint32_t points() const { return axes[0].side * axes[1].side * axes[2].side; }

  /// If not, as in a gas, the block works on the mesh itself.
  __device__ bool is_small() const {
    return max(max(axes[0].side, axes[1].side), axes[2].side) <= longest_side &&
           points() <= most_points;
  }

  /// The index of a point of an atom's stencil, in the patch if `Small` and else in the mesh.
  template <bool Small>
  __device__ uint32_t index(uint32_t atom, uint32_t i, uint32_t j, uint32_t k) const {
    const auto& [x, y, z] = axes;
    i += x.firsts[atom];
    j += y.firsts[atom];
    k += z.firsts[atom];
    return Small ? (i * y.side + j) * z.side + k : x.offset(i) + y.offset(j) + z.offset(k);
  }

  /// Calls `visit(index in the patch, index in the mesh)` for this thread's share of the points.
  template <class Visit>
  __device__ void for_each_point(Visit visit) const {
    const auto& [x, y, z] = axes;
    const uint32_t count = points();
    const uint32_t y_side = y.side;
    const uint32_t z_side = z.side;
    // Exact for numbers this small, and quicker than dividing integers.
    const float per_row = 1.F / z_side;
    const float per_plane = per_row / y_side;
#pragma unroll 4
    for (uint32_t point = threadIdx.x; point < count; point += kernels::block) {
      const auto row = static_cast<uint32_t>((point + 0.5F) * per_row);
      const auto i = static_cast<uint32_t>((point + 0.5F) * per_plane);
      visit(point, x.offsets[i] + y.offsets[row - i * y_side] + z.offsets[point - row * z_side]);
    }
  }
};

template <bool Small, uint32_t Order>
__device__ void add_charges(const Patch<Order, false>& patch, unsigned* words, float unit) {
  const auto& [x, y, z] = patch.axes;
  const uint32_t plane = y.side * z.side;
  for (uint32_t item = threadIdx.x; item < warp_size * Order * Order; item += kernels::block) {
    const uint32_t atom = item / (Order * Order);
    const uint32_t j = item / Order % Order;
    const uint32_t k = item % Order;
    const float charge = patch.charges[atom] / unit * y.weights[atom][j] * z.weights[atom][k];
    if (charge == 0) continue;
    const uint32_t first = patch.template index<Small>(atom, 0, j, k);
#pragma unroll
    for (uint32_t i = 0; i < Order; ++i) {
      const uint32_t at = Small ? first + i * plane : patch.template index<false>(atom, i, j, k);
      atomicAdd(words + at, static_cast<unsigned>(__float2int_rn(charge * x.weights[atom][i])));
    }
  }
}

template <uint32_t Order>
__global__ __launch_bounds__(kernels::block) void spread_patches(
    Guard guard, const __grid_constant__ MeshWork<float> work, unsigned* words, float unit) {
  if (guard.closed()) return;
  __shared__ Patch<Order, false> patch;
  __shared__ unsigned sums[most_points];
  if (blockIdx.x + threadIdx.x == 0) work.state.globals->spurious_force = {};
  patch.fit(work);
  if (!patch.is_small()) return add_charges<false>(patch, words, unit);
  for (uint32_t point = threadIdx.x; point < patch.points(); point += kernels::block)
    sums[point] = 0;
  __syncthreads();
  add_charges<true>(patch, sums, unit);
  __syncthreads();
  patch.for_each_point([&](uint32_t point, uint32_t in_mesh) {
    if (sums[point] != 0) atomicAdd(words + in_mesh, sums[point]);
  });
}

/// This warp's share of the x planes, for the lane's atom.
template <bool Small, uint32_t Order>
__device__ Vec3<float> gradient_of(const Patch<Order, true>& patch, const float* values) {
  const auto& [x, y, z] = patch.axes;
  const unsigned atom = threadIdx.x % warp_size;
  Vec3<float> gradient{};
  for (uint32_t i = threadIdx.x / warp_size; i < Order; i += warps) {
    Vec3<float> in_plane{};
#pragma unroll
    for (uint32_t j = 0; j < Order; ++j) {
      float value = 0;
      float slope = 0;
#pragma unroll
      for (uint32_t k = 0; k < Order; ++k) {
        const float potential = values[patch.template index<Small>(atom, i, j, k)];
        value += z.weights[atom][k] * potential;
        slope += z.slopes[atom][k] * potential;
      }
      in_plane = in_plane + Vec3<float>{y.weights[atom][j] * value, y.slopes[atom][j] * value,
                                        y.weights[atom][j] * slope};
    }
    gradient =
        gradient + Vec3<float>{x.slopes[atom][i] * in_plane.x, x.weights[atom][i] * in_plane.y,
                               x.weights[atom][i] * in_plane.z};
  }
  return gradient;
}

template <uint32_t Order>
__global__ __launch_bounds__(kernels::block,
                             8) void gather_patches(Guard guard,
                                                    const __grid_constant__ MeshWork<float> work) {
  if (guard.closed()) return;
  __shared__ Patch<Order, true> patch;
  __shared__ float values[most_points];
  __shared__ Vec3<float> parts[kernels::block];
  patch.fit(work);
  if (patch.is_small()) {
    patch.for_each_point(
        [&](uint32_t point, uint32_t in_mesh) { values[point] = work.mesh.values[in_mesh]; });
    __syncthreads();
    parts[threadIdx.x] = gradient_of<true>(patch, values);
  } else {
    parts[threadIdx.x] = gradient_of<false>(patch, work.mesh.values);
  }
  __syncthreads();
  const unsigned lane = threadIdx.x;
  if (lane >= warp_size) return;
  Vec3<float> gradient{};
  for (unsigned warp = 0; warp < warps; ++warp)
    gradient = gradient + parts[warp * warp_size + lane];
  const Vec3<float> force = mesh_force(work, patch.charges[lane], gradient);
  if (patch.charges[lane] != 0)
    work.sum.add_at_slot(work.state, blockIdx.x * warp_size + lane, force);
  // Multiples of one power of two add up exactly, and so in any order.
  constexpr double quantum = 0x1p-32;
  const Vec3d net{warp_sum(double{force.x}), warp_sum(double{force.y}), warp_sum(double{force.z})};
  if (lane < 3) {
    atomicAdd(&work.state.globals->spurious_force.x + lane,
              quantum * rint(net[lane] / quantum / work.state.all_atoms));
  }
}

template <class Launch>
bool on_patches(const MeshWork<float>& work, Launch launch) {
  bool done = false;
  with_order(work.mesh.order, [&]<uint32_t Order>(std::integral_constant<uint32_t, Order> order) {
    if constexpr (Order > 0) {
      done = work.state.atoms > 0;
      if (done) launch(order, (work.state.atoms + warp_size - 1) / warp_size);
    }
  });
  return done;
}

}  // namespace

bool spread_on_patches(GpuExecutor& executor, const MeshWork<float>& work, unsigned* words,
                       float unit) {
  return on_patches(work, [&](auto order, unsigned blocks) {
    const trace::Kernel scope("spread");
    executor.launch(spread_patches<order()>, blocks, kernels::block, work, words, unit);
  });
}

bool gather_from_patches(GpuExecutor& executor, const MeshWork<float>& work) {
  // Stencils this small overlap too little to pay for the copy.
  if (work.mesh.order == 4) return false;
  return on_patches(work, [&](auto order, unsigned blocks) {
    const trace::Kernel scope("gather_force");
    executor.launch(gather_patches<order()>, blocks, kernels::block, work);
  });
}

}  // namespace tercet::md
