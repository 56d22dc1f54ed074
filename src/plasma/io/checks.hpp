// Limits that join several keys. Each function throws InputError.
#pragma once

#include "plasma/case.hpp"
#include "plasma/io/entries.hpp"

namespace tercet::plasma::io {

/// Keys that need or exclude one another.
void check_companions(const Entries& entries);

/// The physical inputs, which the defaults rest on.
void check_plasma(const Case& given, const Entries& entries);

/// The grid, times and outputs, once each key is within its own limits.
void check_numerics(const Case& given, const Entries& entries);

}  // namespace tercet::plasma::io
