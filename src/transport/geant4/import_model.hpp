#pragma once

#include "transport/geant4/import_geometry.hpp"
#include "transport/model.hpp"

namespace tercet::transport {

/// Takes the geometry out of `imported`, names it, and adds the live physics list's tables, which
/// must be built. It has no envelopes yet.
Model import_model(ImportedGeometry& imported);

}  // namespace tercet::transport
