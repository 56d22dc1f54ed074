#pragma once

#include "cli/options.hpp"

namespace tercet::cli {

void add_transport_command(CLI::App& program);
void add_md_command(CLI::App& program);
void add_plasma_command(CLI::App& program);

}  // namespace tercet::cli
