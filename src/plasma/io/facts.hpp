#pragma once

#include "core/io/json.hpp"
#include "plasma/case.hpp"

namespace tercet::plasma::io {

/// The equilibrium as it was understood, with its local parameters at r = a/2, for summary.json.
Json equilibrium_facts(const Case& given);

}  // namespace tercet::plasma::io
