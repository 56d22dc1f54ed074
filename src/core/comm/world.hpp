// The start and the end of a program's ranks.
#pragma once

#include <functional>
#include <string>

#include "core/comm/group.hpp"

namespace tercet::comm {

/// All the ranks of the program. The first call starts MPI, but only under a launcher. Copies of
/// the program that were started side by side and cannot reach each other are an InputError.
const Group& world();

/// Waits for the other ranks, and ends MPI.
void leave_world();

/// Ends every rank with `status`, after one of them has called `report` with an error's message.
[[noreturn]] void fail(int status, const std::string& message,
                       const std::function<void(const std::string&)>& report);

}  // namespace tercet::comm
