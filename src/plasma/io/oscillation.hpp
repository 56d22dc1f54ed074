#pragma once

#include "plasma/io/averages.hpp"

namespace tercet::plasma::io {

/// residual + A exp(growth_rate t) cos(frequency t + delta)
struct Oscillation {
  double residual = missing, growth_rate = missing, frequency = missing;
  double misfit = missing;  ///< the r.m.s. of what the fit leaves
};

/// The least-squares fit to the samples in the window, for frequencies from 0.5 to 12, or to the
/// highest that the sampling allows.
Oscillation fit_oscillation(const Series& signal, Range window);

}  // namespace tercet::plasma::io
