#pragma once

#include <memory>

#include "md/arrays.hpp"
#include "md/ewald/mesh.hpp"
#include "md/model.hpp"
#include "md/neighbors/build_list.hpp"

namespace tercet::md {

/// One of `parts` nearly equal runs of planes.
inline Slice slice_of(uint32_t planes, int parts, int part) {
  const comm::Share share = comm::share_of(planes, parts, part);
  return {static_cast<uint32_t>(share.first), static_cast<uint32_t>(share.count)};
}

/// A planned transform of given arrays. Going back may destroy the spectrum.
struct Fourier {
  std::function<void()> forward = [] {};
  std::function<void()> backward = [] {};
};

/// The parts of SPME that differ between devices.
template <class Real>
class MeshTransforms {
 public:
  MeshTransforms() = default;
  MeshTransforms(const MeshTransforms&) = delete;
  MeshTransforms& operator=(const MeshTransforms&) = delete;
  virtual ~MeshTransforms() = default;

  /// Makes ready to spread on this brick.
  virtual void fit(const Brick& /*brick*/) {}
  virtual void spread(const MeshWork<Real>& work) = 0;

  /// For `count` real arrays of `size`, one after another.
  virtual Fourier plan_real(std::vector<int> size, int count, Real* values,
                            Complex<Real>* spectrum) = 0;
  /// In place, down each of the `count` columns of a table.
  virtual Fourier plan_columns(int length, int count, Complex<Real>* spectrum) = 0;
};

template <class Real>
std::unique_ptr<MeshTransforms<Real>> make_transforms(CpuExecutor& executor, Arrays& arrays,
                                                      const Model& model);

template <class Real>
std::unique_ptr<MeshTransforms<Real>> make_transforms(GpuExecutor& executor, Arrays& arrays,
                                                      const Model& model);

/// With the rank's share of the spectrum, and no values yet.
template <class Real>
Mesh<Real> make_mesh(Memory& memory, const Model& model, const comm::Group& ranks);

}  // namespace tercet::md
