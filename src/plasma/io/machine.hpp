// The link between a case and a machine in SI units.
#pragma once

#include <optional>

#include "plasma/case.hpp"
#include "plasma/io/entries.hpp"

namespace tercet::plasma::io {

/// Sets Case::units if the case gives enough, and what follows from them: rho*, the plasma's own
/// collisionality, and a power in MW. Throws InputError.
void fill_units(Case& given, const Entries& entries);

/// a in m as the case states it, if a given rho* makes the simulated machine of another size.
std::optional<double> true_minor_radius(const Case& given);

/// The unit of Heating::power, in MW.
double megawatts_per_unit(const Case::Units& units);

}  // namespace tercet::plasma::io
