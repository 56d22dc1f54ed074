#include "plasma/demands.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"
#include "plasma/model.hpp"
#include "plasma/state.hpp"

namespace tercet::plasma {
namespace {

std::string size_text(std::size_t bytes) {
  const double mebibytes = static_cast<double>(bytes) / (1U << 20U);
  return mebibytes < 1024 ? fmt::format("{:.0f} MiB", mebibytes)
                          : fmt::format("{:.1f} GiB", mebibytes / 1024);
}

/// Whether 32 bits can count every stage's items, and span the stencil's reach.
bool can_index(const Grid& grid) {
  const std::size_t most = std::max({size_of(grid.sites(), greater(grid.alpha.count, grid.v.count)),
                                     size_of(ghosts, grid.plane(), grid.by_cell(1)),
                                     size_of(grid.mu, grid.r.count, grid.by_cell(1))});
  return most <= std::numeric_limits<int32_t>::max();
}

}  // namespace

Demands demands_of(const Case& given) {
  const Geometry geometry(given);
  const Grid& grid = geometry.grid;
  const std::size_t tables = Model::bytes(given, geometry);
  const double crossing = geometry.crossing_time();
  const Demands demands{size_of(grid.inner_sites(), grid.by_cell(1)),
                        tables + state_bytes(grid, geometry.angles), tables,
                        given.time.cfl * crossing, stable_cfl * crossing};
  if (!can_index(grid)) {
    throw InputError(fmt::format(
        "the grid needs {} of memory, and is too large for one process; use fewer points in [grid]",
        size_text(demands.bytes)));
  }
  return demands;
}

void require_room(const Demands& demands, const Device& device) {
  const auto require = [](std::size_t needed, std::size_t there, const std::string& where) {
    if (needed <= there) return;
    throw InputError(
        fmt::format("the grid needs {} of memory, but {} {}; use fewer points in [grid]",
                    size_text(needed), where, size_text(there)));
  };
  // Kernels, graphs and the allocator's rounding take some of a GPU's memory too.
  constexpr std::size_t reserve = std::size_t{256} << 20U;
  if (device.gpu) {
    require(demands.bytes + reserve, device.gpu->free_bytes, "the GPU has free only");
  }
  require(device.gpu ? demands.table_bytes : demands.bytes, host_memory_bytes(),
          "the host has only");
}

}  // namespace tercet::plasma
