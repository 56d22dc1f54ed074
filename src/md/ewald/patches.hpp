// A GPU's quick way to and from the mesh, in FP32 and for the common orders. Each returns false,
// and does nothing, where it does not serve.
#pragma once

#include "md/ewald/mesh.hpp"
#include "md/neighbors/build_list.hpp"

namespace tercet::md {

/// Adds the charges, in multiples of `unit`.
bool spread_on_patches(GpuExecutor& executor, const MeshWork<float>& work, unsigned* words,
                       float unit);

/// Adds the forces, and notes their sum. It has to follow that.
bool gather_from_patches(GpuExecutor& executor, const MeshWork<float>& work);

}  // namespace tercet::md
