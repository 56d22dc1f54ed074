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
  if (!plain || coulomb.terms > Coulomb<Real>::long_terms) return CoulombKernel::any;
  return coulomb.terms > Coulomb<Real>::short_terms ? CoulombKernel::long_screened
                                                    : CoulombKernel::screened;
}

}  // namespace tercet::md
