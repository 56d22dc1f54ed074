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

}  // namespace

State allocate_state(Memory& memory, const Grid& grid, int angles) {
  const auto give = [&]<class T>(T*& array, auto... counts) {
    array = memory.allocate_zeros<T>(size_of(counts...));
  };
  const auto give_columns = [&](auto*&... arrays) {
    (give(arrays, grid.sites(), grid.alpha.count), ...);
  };
  State state{};
  for (double*& f : state.f) give(f, grid.by_cell(grid.sites()));
  for (auto& [plain, density, stream] : state.moments) give_columns(plain, density, stream);

  give(state.density_modes, grid.inner_sites(), grid.modes);
  give(state.charge, grid.points(), grid.modes);
  give(state.potential, grid.points(), grid.modes);
  give(state.surface_mean, grid.r.count);
  give(state.ring_modes, grid.sites(), grid.modes);
  auto& [r, theta, alpha, force, force_by_v] = state.flow;
  give_columns(state.ring_potential, r, theta, alpha, force, force_by_v);

  give(state.source, grid.sites(), grid.v.count);
  give(state.source_sums, grid.sites());
  give(state.removed, grid.r.count);
  const int sent = grid.exchanges ? grid.seams() * grid.mu * ghosts * grid.plane() : 0;
  give(state.f_outbox, grid.by_cell(sent));
  give(state.plain_outbox, grid.by_alpha(sent));
  give(state.stream_outbox, grid.by_alpha(sent));
  give(state.clock);
  give(state.tallies);

  give(state.site_integrals, grid.sites());
  give(state.surface_integrals, grid.r.count);
  give(state.earlier_potential, grid.points(), grid.modes);
  give(state.mode_sums, grid.r.count, grid.modes);
  give(state.midplane, grid.r.count, grid.modes);
  give(state.radial_power, grid.r.count / 2 + 1, grid.modes);
  give(state.plane, grid.r.count, angles);
  return state;
}

std::size_t state_bytes(const Grid& grid, int angles) {
  NoMemory memory;
  allocate_state(memory, grid, angles);
  return memory.bytes_held();
}

}  // namespace tercet::plasma
