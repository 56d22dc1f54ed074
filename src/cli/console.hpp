#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <string_view>

#include "cli/exit_status.hpp"
#include "core/comm/world.hpp"
#include "core/device/device.hpp"
#include "core/host.hpp"
#include "core/io/text.hpp"

namespace tercet::cli {

/// Results, on standard output.
inline void print(const std::string& text) {
  if (Host* host = Host::current) {
    host->print(text);
  } else {
    std::fputs(text.c_str(), stdout);
    std::fflush(stdout);
  }
}

/// One line on standard error. If that cannot be written, the run still goes on.
inline void say(std::string_view kind, std::string_view message) {
  if (Host* host = Host::current) {
    host->tell(kind, printable(message));
  } else {
    std::fputs(fmt::format("{}: {}\n", kind, printable(message)).c_str(), stderr);
  }
}

/// Likewise, but the first rank speaks for all.
inline void tell(std::string_view kind, std::string_view message) {
  if (comm::world().first()) say(kind, message);
}

inline void expect_results(const std::filesystem::path& folder) {
  if (Host* host = Host::current) host->expect_results(folder);
}

inline void tell_device(const Device& device) {
  const std::string& why = device.why_no_gpu;
  tell("device", device.name() + (why.empty() ? "" : " (" + why + ")"));
}

}  // namespace tercet::cli
