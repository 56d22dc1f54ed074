// The work on a mesh between its transforms, and after them.
#pragma once

#include "md/ewald/patches.hpp"
#include "md/tallying.hpp"

namespace tercet::md {

/// Turns the spectrum of the charges into that of the potential.
template <class Executor, class Real>
void solve_waves(Executor& executor, const State& state, const Mesh<Real>& mesh, bool measure) {
  if (measure) {
    executor.template sum<solve_wave<Real>, close_mesh_tally<Real>>(mesh.waves(), state, mesh);
  } else {
    executor.template for_each<discarding<solve_wave<Real>, State, Mesh<Real>>>(mesh.waves(), state,
                                                                                mesh);
  }
}

template <class Executor, class Real>
class MeshStages {
 public:
  static void solve(Executor& executor, const State& state, const Mesh<Real>& mesh, bool measure) {
    solve_waves(executor, state, mesh, measure);
  }

  /// Adds the forces, and notes their sum.
  static void gather(Executor& executor, const MeshWork<Real>& work) {
    if constexpr (sizeof(Real) == 4) {
      if (gather_from_patches(executor, work)) return;
    }
    with_order(work.mesh.order, [&]<uint32_t Order>(std::integral_constant<uint32_t, Order>) {
      executor.template sum<gather_force<Real, Order>, note_net_force<Real>>(work.state.atoms,
                                                                             work);
    });
  }
};

template <class Real>
class MeshStages<CpuExecutor, Real> {
 public:
  void solve(CpuExecutor& executor, const State& state, const Mesh<Real>& mesh, bool measure);
  static void gather(CpuExecutor& executor, const MeshWork<Real>& work);

 private:
  std::array<double, 9> edges_{};  ///< at the last step
  std::vector<Real> gains_;        ///< of each wave, once the cell has kept those edges for a step
};

template <class Real>
void spread_on_mesh(CpuExecutor& executor, const MeshWork<Real>& work);

}  // namespace tercet::md
