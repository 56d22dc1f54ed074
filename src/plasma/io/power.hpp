// Where the heat goes. Powers are in n_ref T_ref v_ti rho_i^2.
#pragma once

#include "plasma/io/outcome.hpp"

namespace tercet::plasma::io {

/// What the ions' heat flux carries through the surface at Axes::r[i], by both drifts.
double power_through(const Axes& axes, const Sample& sample, std::size_t i);

PowerBalance power_balance_of(const Case& given, const History& history);

std::vector<std::string> doubts_about(const PowerBalance& balance);

}  // namespace tercet::plasma::io
