#pragma once

#include <optional>
#include <string>

namespace tercet::comm {

/// What the program that started this process says of it.
struct Launch {
  long rank = 0;
  long size = 1;
  std::string variable;  ///< of the environment, which gave the size
  bool alone = false;    ///< for certain
  bool connects = true;  ///< false for `srun` with no process manager, which MPI cannot start under
};

/// None for a process that a shell or a batch script started, or if the environment asks for
/// independent copies.
std::optional<Launch> find_launch();

}  // namespace tercet::comm
