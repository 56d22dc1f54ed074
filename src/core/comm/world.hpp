// The start and the end of a program's ranks.
#pragma once

#include <functional>
#include <string>

#include "core/comm/group.hpp"

namespace tercet::comm {

/// Starts MPI, but only under a launcher. A lone rank does so only if it `needs_mpi`, since a
/// launcher lets just one program in a script start it. Copies of the program that were started
/// side by side and cannot reach each other are an InputError.
void join_world(bool needs_mpi);

/// All the ranks of the program.
const Group& world();

/// The library's own words, without starting it. Empty where none is linked.
std::string mpi_version();

/// Waits for the other ranks, and ends MPI.
void leave_world();

/// Ends every rank with `status`, after one of them has called `report` with an error's message.
[[noreturn]] void fail(int status, const std::string& message,
                       const std::function<void(const std::string&)>& report);

}  // namespace tercet::comm
