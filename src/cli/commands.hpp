#pragma once

#include "cli/options.hpp"

namespace tercet::cli {

class Tuner;

// With a tuner, the command tunes its problem in place of running it.
void add_transport_command(CLI::App& parent, const Tuner* tuner);
void add_md_command(CLI::App& parent, const Tuner* tuner);
void add_plasma_command(CLI::App& parent, const Tuner* tuner);

void add_compare_command(CLI::App& program);
void add_example_command(CLI::App& program);
void add_info_command(CLI::App& program);
void add_report_command(CLI::App& program);

}  // namespace tercet::cli
