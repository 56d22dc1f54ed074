// How much memory there is, and how to say so.
#pragma once

#include <optional>
#include <string>

#include "core/device/device.hpp"

namespace tercet {

/// The limit that a container or a batch system has set, or the largest size_t. `root` is the
/// folder that holds `proc` and `sys`.
std::size_t cgroup_memory_limit(const std::string& root = "");

/// What is installed, or less if a control group or `ulimit -v` allows less. Ranks share
/// all but that last limit.
std::size_t host_memory_bytes(int ranks_in_node = 1);

/// What this process has in use on the host.
std::size_t resident_bytes();

/// What one rank can count on, in its GPU or else in the host.
std::size_t room_on(const Device& device);

/// Such as "512 MB" or "1.25 GB".
std::string size_text(double bytes);

/// For a reader that is about to allocate `bytes`. If the host lacks them, the words to follow what
/// was found: "which need about 80 GB of memory, and the machine has 16 GB".
std::optional<std::string> lack_of_room(double bytes);

}  // namespace tercet
