#pragma once

#include "md/system.hpp"

namespace tercet::md::dlpoly {

enum class MixingRule : uint8_t {
  none,
  lorentz_berthelot,
  fender_halsey,
  hogervorst,
  halgren,
  waldman_hagler,
  tang_toennies,
  functional
};

/// Adds each missing cross pair whose like pairs have the same form, if it has an ε and a σ.
/// Throws an InputError that names the pair if the rule gives no finite result.
void add_mixed_pairs(ForceField& field, MixingRule rule);

}  // namespace tercet::md::dlpoly
