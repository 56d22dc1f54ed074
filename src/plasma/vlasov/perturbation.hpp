#pragma once

#include <vector>

#include "plasma/geometry.hpp"

namespace tercet::plasma {

/// Delta f/f_M at the start, by theta, r and alpha.
std::vector<double> first_perturbation(const Case& given, const Geometry& geometry);

}  // namespace tercet::plasma
