#include "plasma/state.hpp"

namespace tercet::plasma {
namespace {

/// Only counts what is asked of it.
class NoMemory final : public Memory {
 protected:
  void* allocate_bytes(std::size_t /*size*/) override { return nullptr; }
  const void* share_bytes(const void* /*data*/, std::size_t /*size*/) override { return nullptr; }
  void copy_bytes(void* /*to*/, const void* /*from*/, std::size_t /*size*/) override {}
  void zero_bytes(void* /*data*/, std::size_t /*size*/) override {}
};

class Allocator {
 public:
  Allocator(Memory& memory, const Grid& grid) : memory_(memory), grid_(grid) {}

  template <class T>
  void operator()(T*& array, auto... counts) const {
    array = memory_.allocate_zeros<T>(size_of(counts...));
  }

  void columns(auto*&... arrays) const { ((*this)(arrays, grid_.sites(), grid_.alpha.count), ...); }

  /// Sites that wait to be sent across the seam.
  [[nodiscard]] int sent() const {
    return grid_.exchanges ? grid_.seams() * grid_.mu * ghosts * grid_.plane() : 0;
  }

  template <class Real>
  void cells(Cells<Real>& cells, Features features) const {
    for (Real** f : {&cells.f[0], &cells.f[1], &cells.f[2], &cells.blend})
      (*this)(*f, grid_.by_cell(grid_.sites()));
    cells.f[3] = cells.f[1];
    auto& [r, theta, alpha, force, force_by_v] = cells.flow;
    columns(r, theta, alpha, force, force_by_v);
    (*this)(cells.f_outbox, grid_.by_cell(sent()));
    if (features.collisions && features.shares_mu)
      (*this)(cells.mu_ghosts, 2 * grid_.species(), grid_.by_cell(grid_.nodes()));
  }

  void collisions(CollisionState& state) const {
    (*this)(state.fits, grid_.species(), grid_.r.count);
    (*this)(state.rows, grid_.inner_sites(), grid_.v.count);
    (*this)(state.probes, grid_.inner_sites(), grid_.v.count);
    (*this)(state.responses, grid_.species(), grid_.points());
    columns(state.column_gains.momentum, state.column_gains.energy, state.density_change);
    (*this)(state.gains, 2 * grid_.species(), grid_.points(), grid_.alpha.count);
    (*this)(state.least_time);
  }

  void trapped(TrappedState& state) const {
    (*this)(state.density, grid_.ions, grid_.nodes(), grid_.alpha.count);
    (*this)(state.modes, grid_.ions, grid_.points(), grid_.modes);
    (*this)(state.earlier_charge, grid_.points(), grid_.modes);
    (*this)(state.earlier_potential, grid_.points(), grid_.modes);
  }

 private:
  Memory& memory_;
  const Grid& grid_;
};

}  // namespace

State allocate_state(Memory& memory, const Grid& grid, int angles, Features features) {
  const Allocator give(memory, grid);
  State state{};
  if (features.precision == Precision::mixed) {
    give.cells(state.narrow, features);
  } else {
    give.cells<double>(state, features);
  }
  for (auto& [plain, density, stream] : state.moments) give.columns(plain, density, stream);

  give(state.density_modes, grid.inner_sites(), grid.modes);
  give(state.deposits, grid.inner_sites(), grid.modes);
  give(state.charge, grid.points(), grid.modes);
  give(state.potential, grid.points(), grid.modes);
  give(state.surface_mean, grid.r.count);
  give(state.ring_modes, grid.sites(), grid.modes);
  give.columns(state.ring_potential);

  give(state.source, grid.sites(), grid.v.count);
  give(state.source_sums, grid.sites());
  give(state.site_removals, grid.sites());
  give(state.removed, grid.species(), grid.r.count);
  if (features.collisions) give.collisions(state.collisions);
  if (grid.has_electrons()) give.trapped(state.trapped);
  give(state.plain_outbox, grid.by_alpha(give.sent()));
  give(state.stream_outbox, grid.by_alpha(give.sent()));
  give(state.tickets, 2);
  give(state.clock);
  give(state.tallies);

  give(state.site_integrals, grid.sites());
  give(state.surface_integrals, grid.species(), grid.r.count);
  give(state.earlier_potential, grid.points(), grid.modes);
  give(state.mode_sums, grid.r.count, grid.modes);
  give(state.midplane, grid.r.count, grid.modes);
  give(state.radial_power, grid.r.count / 2 + 1, grid.modes);
  give(state.plane, grid.r.count, angles);
  return state;
}

std::size_t state_bytes(const Grid& grid, int angles, Features features) {
  NoMemory memory;
  allocate_state(memory, grid, angles, features);
  return memory.bytes_held();
}

}  // namespace tercet::plasma
