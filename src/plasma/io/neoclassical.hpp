// A neoclassical run's results, in the terms of the theory that they are compared with.
#pragma once

#include "plasma/io/outcome.hpp"

namespace tercet::plasma::io {

/// By Axes::r: K2 of chi = 2 K2 q^2 rho_i^2 nu_i/epsilon^1.5, for the heat flux of both drifts.
/// Each factor is the surface's own, at the sample's density and temperature.
std::vector<double> heat_coefficients(const Case& given, const Axes& axes, const Sample& sample);

/// Chang and Hinton's K2, for one species and no Shafranov shift.
double chang_hinton(double nu_star, double epsilon);

Neoclassical neoclassical_of(const Case& given, const History& history);

std::vector<std::string> doubts_about(const Case& given, const Neoclassical& found);

}  // namespace tercet::plasma::io
