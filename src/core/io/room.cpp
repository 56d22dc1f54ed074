#include "core/io/room.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>

namespace tercet {

std::size_t cgroup_memory_limit(const std::string& root) {
  std::size_t least = std::numeric_limits<std::size_t>::max();
  std::ifstream groups(root + "/proc/self/cgroup");
  std::string number;
  std::string controllers;
  std::string group;
  while (getline(groups, number, ':') && getline(groups, controllers, ':') &&
         getline(groups, group)) {
    if (!controllers.empty() && controllers != "memory") continue;
    // Version 2 names no controllers. A group is held to its ancestors' limits too.
    const char* file = controllers.empty() ? "memory.max" : "memory.limit_in_bytes";
    for (;; group.erase(group.rfind('/'))) {
      std::ifstream limit(fmt::format("{}/sys/fs/cgroup/{}{}/{}", root, controllers, group, file));
      if (std::size_t bytes = 0; limit >> bytes) least = std::min(least, bytes);
      if (!group.starts_with('/')) break;
    }
  }
  return least;
}

std::size_t host_memory_bytes(int ranks_in_node) {
  const auto installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE));
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min<std::size_t>(
      std::min(installed, cgroup_memory_limit()) / static_cast<std::size_t>(ranks_in_node),
      address_space.rlim_cur);
}

std::size_t resident_bytes() {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * static_cast<std::size_t>(sysconf(_SC_PAGE_SIZE));
}

std::size_t room_on(const Device& device) {
  return device.gpu ? device.gpu->free_bytes : host_memory_bytes(device.neighbours);
}

std::string size_text(double bytes) {
  if (bytes < 999.5e6) return fmt::format("{:.3g} MB", bytes / 1e6);
  return bytes < 999.5e9 ? fmt::format("{:.3g} GB", bytes / 1e9)
                         : fmt::format("{:.0f} GB", bytes / 1e9);
}

std::optional<std::string> lack_of_room(double bytes) {
  // Asking the system takes longer than reading a small file.
  if (bytes < 1e7) return std::nullopt;
  const auto available = static_cast<double>(host_memory_bytes());
  if (bytes <= available) return std::nullopt;
  return fmt::format("which need about {} of memory, and the machine has {}", size_text(bytes),
                     size_text(available));
}

}  // namespace tercet
