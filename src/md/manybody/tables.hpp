// A model's many-body terms, laid out in a device's memory.
#pragma once

#include "core/device/memory.hpp"
#include "md/manybody/metal.hpp"
#include "md/manybody/stars.hpp"
#include "md/manybody/tersoff.hpp"
#include "md/model.hpp"

namespace tercet::md {

/// One for each band, or none if there is no metal.
template <class Real>
std::vector<MetalBand<Real>> metal_bands(const Model& model, Memory& memory);

template <class Real>
TersoffForms<Real> tersoff_forms(const Model& model, Memory& memory);

template <class Kind>
struct StarKinds {
  const Kind* kinds = nullptr;
  const Slice* kinds_of = nullptr;  ///< by the type of the centre
};

StarKinds<ThreeBodyKind> three_body_kinds(const Model& model, Memory& memory);
StarKinds<FourBodyKind> four_body_kinds(const Model& model, Memory& memory);

}  // namespace tercet::md
