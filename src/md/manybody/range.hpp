#pragma once

#include "md/materials.hpp"

namespace tercet::md {

/// Where a metal's last function ends, or the cutoff if that comes first.
double range_of(const Metal& metal, double cutoff);
double range_of(const Tersoff& tersoff);
/// The longest of all the terms, or 0 if there is none. Throws InputError if it passes the cutoff.
double range_of(const ManyBody& terms, double cutoff);

}  // namespace tercet::md
