// The van der Waals potentials, exactly. The pair kernels get them as coefficients or splines.
#pragma once

#include <functional>

#include "md/forces/dual.hpp"
#include "md/results.hpp"
#include "md/system.hpp"

namespace tercet::md {

/// The energy and its derivative at a distance within `vdw_range`.
Dual1 vdw_energy(const Vdw& vdw, double cutoff, double distance);

/// The cutoff, or where the form ends if that comes first.
double vdw_range(const Vdw& vdw, double cutoff);

/// The integrals of r^2 U and r^3 dU/dr beyond the cutoff.
Contribution integrals_beyond(double cutoff, const std::function<Dual1(Dual1)>& function);

/// Those of the parts of U that DL_POLY corrects.
Contribution tail_integrals(const Vdw& vdw, double cutoff);

}  // namespace tercet::md
