#include "core/comm/launcher.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

namespace tercet::comm {
namespace {

struct Launcher {
  const char* rank;
  const char* size;
  bool connects;
};

/// Slurm is last, because ranks that mpirun starts inside a job inherit its variables.
constexpr std::array launchers{Launcher{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", true},
                               Launcher{"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", true},
                               Launcher{"PMI_RANK", "PMI_SIZE", true},
                               Launcher{"PALS_RANKID", "PALS_LOCAL_SIZE", true},
                               Launcher{"PMIX_RANK", "SLURM_STEP_NUM_TASKS", true},
                               Launcher{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", false}};

long number_in(const char* variable) {
  const char* const text = std::getenv(variable);
  return text != nullptr ? std::strtol(text, nullptr, 10) : 0;
}

}  // namespace

std::optional<Launch> find_launch() {
  if (number_in("TERCET_INDEPENDENT") != 0) return std::nullopt;
  for (const Launcher& launcher : launchers) {
    if (std::getenv(launcher.rank) == nullptr) continue;
    const long rank = number_in(launcher.rank);
    const long size = number_in(launcher.size);
    const bool of_node = std::string_view(launcher.size).ends_with("LOCAL_SIZE");
    return Launch{rank, std::max(size, rank + 1), launcher.size, size == 1 && rank == 0 && !of_node,
                  launcher.connects};
  }
  return std::nullopt;
}

}  // namespace tercet::comm
