#pragma once

#include "plasma/case.hpp"
#include "plasma/io/entries.hpp"

namespace tercet::plasma::io {

/// Sets what `entries` leave out, to suit what they give.
void fill_defaults(Case& given, const Entries& entries);

}  // namespace tercet::plasma::io
