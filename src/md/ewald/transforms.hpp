#pragma once

#include <memory>

#include "md/ewald/mesh.hpp"
#include "md/model.hpp"
#include "md/neighbors/build_list.hpp"

namespace tercet::md {

/// The parts of SPME that differ between devices.
template <class Real>
class MeshTransforms {
 public:
  MeshTransforms() = default;
  MeshTransforms(const MeshTransforms&) = delete;
  MeshTransforms& operator=(const MeshTransforms&) = delete;
  virtual ~MeshTransforms() = default;

  /// Spreads the charges on the mesh, and transforms them to the spectrum.
  virtual void forward(const MeshWork<Real>& work) = 0;
  /// From the spectrum, which it destroys, to the mesh.
  virtual void backward(const MeshWork<Real>& work) = 0;
};

template <class Real>
std::unique_ptr<MeshTransforms<Real>> make_transforms(CpuExecutor& executor, Memory& memory,
                                                      const Model& model, const Mesh<Real>& mesh);

template <class Real>
std::unique_ptr<MeshTransforms<Real>> make_transforms(GpuExecutor& executor, Memory& memory,
                                                      const Model& model, const Mesh<Real>& mesh);

template <class Real>
Mesh<Real> make_mesh(Memory& memory, const Model& model);

}  // namespace tercet::md
