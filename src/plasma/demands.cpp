#include "plasma/demands.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"
#include "core/io/room.hpp"
#include "plasma/collisions/setup.hpp"
#include "plasma/model.hpp"
#include "plasma/state.hpp"

namespace tercet::plasma {
namespace {

constexpr const char* remedy = "use fewer points in [grid], or ranks on more devices";

/// Whether 32 bits can count every stage's items, and span the stencil's reach.
bool can_index(const Grid& grid) {
  const std::size_t most = std::max({size_of(grid.sites(), greater(grid.alpha.count, grid.v.count)),
                                     size_of(ghosts, grid.plane(), grid.by_cell(1)),
                                     size_of(grid.mu, grid.r.count, grid.by_cell(1))});
  return most <= std::numeric_limits<int32_t>::max();
}

}  // namespace

Demands demands_of(const Case& given, Split split) {
  const Geometry geometry = Geometry(given).part(split.share(given.grid, 0));
  const Grid& grid = geometry.grid;
  const std::size_t tables = Model::bytes(given, geometry);
  const std::size_t word = given.precision == Precision::mixed ? sizeof(float) : sizeof(double);
  const int sent = grid.exchanges ? grid.mu * 2 * ghosts * grid.plane() : 0;
  const Demands demands{
      size_of(grid.species(), given.grid.mu, given.grid.theta, grid.r.count, grid.by_cell(1)),
      tables + state_bytes(grid, geometry.angles, geometry.features),
      tables,
      size_of(grid.by_cell(sent), word),
      given.time.cfl * geometry.crossing_time,
      stable_cfl * geometry.crossing_time};
  if (!can_index(grid)) {
    throw InputError(
        fmt::format("the grid needs {} of memory, and is too large for one process; {}",
                    size_text(static_cast<double>(demands.bytes)), remedy));
  }
  check_collision_passes(given, geometry);
  return demands;
}

void require_room(const Demands& demands, const Device& device) {
  const auto require = [&](std::size_t needed, std::size_t there, const std::string& where) {
    if (needed <= there) return;
    const char* each = device.ranks.alone() ? "" : " for each rank";
    throw InputError(fmt::format("the grid needs {} of memory{}, but {} {}{}; {}",
                                 size_text(static_cast<double>(needed)), each, where,
                                 size_text(static_cast<double>(there)), each, remedy));
  };
  // Kernels, graphs and the allocator's rounding take some of a GPU's memory too.
  constexpr std::size_t reserve = std::size_t{256} << 20U;
  if (device.gpu) {
    require(demands.bytes + reserve, device.gpu->free_bytes, "the GPU has free only");
  }
  // A GPU's halo passes through the host in both directions, with some room to spare.
  require(device.gpu ? demands.table_bytes + 3 * demands.halo_bytes : demands.bytes,
          host_memory_bytes(device.neighbours), "the host has only");
}

}  // namespace tercet::plasma
