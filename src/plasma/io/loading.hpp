#pragma once

#include "plasma/case.hpp"
#include "plasma/io/entries.hpp"

namespace tercet::plasma::io {

/// Maps shaped surfaces, fits measured profiles, and sets the members that follow from them.
/// Throws InputError.
void load_plasma(Case& given, const Entries& entries);

}  // namespace tercet::plasma::io
