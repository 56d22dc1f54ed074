// In place of mpi.cpp, for a library whose host may have an MPI of its own.
#include "core/comm/world.hpp"

namespace tercet::comm {

const Group& world() {
  static const Group alone;
  return alone;
}

std::string mpi_version() { return {}; }

}  // namespace tercet::comm
