// The radial field follows the charge inside each surface. A zonal potential is the density over
// (k rho)^2, so the small error that interpolation leaves in the density would swamp it.
#pragma once

#include "plasma/backend.hpp"
#include "plasma/transfer/earlier.hpp"

namespace tercet::plasma {

/// By r: the multiple of the ions' Maxwellian to add, for each surface to enclose the charge that
/// gives the earlier run's d phi/d(r/a). The backend's moments are those of the carried delta f.
std::vector<double> missing_density(const Earlier& earlier, const Case& given, const Model& model,
                                    Backend& backend);

}  // namespace tercet::plasma
