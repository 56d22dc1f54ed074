#pragma once

#include "md/forces/pair_forms.hpp"
#include "md/settings.hpp"

namespace tercet::md {

/// The pair part of the chosen method. With no method, its range is zero.
template <class Real>
Coulomb<Real> fit_coulomb(const Interactions& interactions);

template <class Real>
CoulombKernel kernel_for(const Coulomb<Real>& coulomb) {
  if (coulomb.range_squared == 0) return CoulombKernel::none;
  const bool plain = coulomb.a == 1 && coulomb.b == 0 && coulomb.c == 0;
  return plain && coulomb.terms <= Coulomb<Real>::short_terms ? CoulombKernel::screened
                                                              : CoulombKernel::any;
}

}  // namespace tercet::md
