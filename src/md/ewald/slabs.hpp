// The transform of a mesh that is spread over ranks. Each spreads its atoms on a brick. The bricks
// are summed into slabs of x planes, which are transformed along y and z. The ranks then trade them
// for slabs of y waves, which are transformed along x.
#pragma once

#include "core/comm/halo.hpp"
#include "md/domain/box.hpp"
#include "md/ewald/transforms.hpp"
#include "md/workspace.hpp"

namespace tercet::md {

/// Runs other work while an exchange is under way, and finishes that.
using Hide = std::function<void(comm::Halo&)>;

/// The planes that the atoms in an arc can touch.
inline MeshAxis planes_under(const Arc& arc, uint32_t planes, uint32_t order) {
  if (arc.length == 0) return {planes, 0, 0};
  const uint64_t first = uint64_t{arc.first} * planes >> 32U;
  const uint64_t held = ((arc.first + arc.length) * planes >> 32U) - first + order;
  if (held >= planes) return {planes};
  return {planes, static_cast<uint32_t>(first + planes + 1 - order) % planes,
          static_cast<uint32_t>(held)};
}

/// Some x planes of a brick that lie in one slab.
template <class Real>
struct Patch {
  int peer;
  Brick brick;
  uint32_t in_brick, in_slab, planes;
  Real* values = nullptr;

  [[nodiscard]] uint32_t points() const { return brick.row(planes, 0); }
  [[nodiscard]] TERCET_INLINE uint32_t slab_point(uint32_t index) const {
    const auto whole = [](const MeshAxis& axis, uint32_t k) {
      return axis.first + k - (axis.first + k < axis.planes ? 0 : axis.planes);
    };
    const uint32_t row = index / brick.z.held;
    return ((in_slab + row / brick.y.held) * brick.y.planes + whole(brick.y, row % brick.y.held)) *
               brick.z.planes +
           whole(brick.z, index % brick.z.held);
  }
};

template <class Real>
TERCET_INLINE void add_to_slab(const Patch<Real>& patch, Real* slab, uint32_t index) {
  slab[patch.slab_point(index)] += patch.values[index];
}

template <class Real>
TERCET_INLINE void take_from_slab(const Patch<Real>& patch, const Real* slab, uint32_t index) {
  patch.values[index] = slab[patch.slab_point(index)];
}

/// A slab's waves in their own order, and in that of the ranks that they go to.
template <class Real>
struct Transposition {
  Complex<Real>* waves;
  Complex<Real>* parcels;
  Complex<Real>* own_parcel;  ///< where the spectrum has it
  const Slice* rows_with;     ///< for each y wave, the rank's share that it is in
  uint32_t own_first_row;
  uint32_t planes, rows, half;
};

template <class Real>
TERCET_INLINE void transpose_wave(const Transposition<Real>& t, bool forward, uint32_t index) {
  const uint32_t x = index / t.half / t.rows;
  const uint32_t y = index / t.half % t.rows;
  const Slice share = t.rows_with[y];
  Complex<Real>* parcel =
      share.first == t.own_first_row ? t.own_parcel : t.parcels + share.first * t.planes * t.half;
  Complex<Real>& packed = parcel[(x * share.count + y - share.first) * t.half + index % t.half];
  (forward ? packed : t.waves[index]) = forward ? t.waves[index] : packed;
}

template <class Executor, class Real>
class Slabs {
 public:
  static constexpr uint32_t exchanges = 4;

  Slabs(Workspace<Executor>& space, const Device& device, MeshTransforms<Real>& transforms,
        const Mesh<Real>& mesh)
      : space_(space),
        halo_("mesh", space.ranks, space.executor.new_courier(), device.overlap),
        size_(mesh.size),
        planes_(share(size_.x, space.ranks.rank())),
        slab_(space.memory->template allocate<Real>(slab_points())) {
    Memory& memory = *space.memory;
    const uint32_t half = size_.z / 2 + 1;
    const uint32_t row = mesh.rows.count * half;
    turn_ = {memory.allocate<Complex<Real>>(slab_waves()),
             memory.allocate<Complex<Real>>(slab_waves()),
             mesh.spectrum + planes_.first * row,
             nullptr,
             mesh.rows.first,
             planes_.count,
             size_.y,
             half};
    for (int peer = 0; peer < space.ranks.size(); ++peer) {
      const Slice rows = share(size_.y, peer);
      const Slice planes = share(size_.x, peer);
      rows_with_.insert(rows_with_.end(), rows.count, rows);
      if (peer == space.ranks.rank()) continue;
      parcels_.push_back(message(peer, turn_.parcels + rows.first * planes_.count * half,
                                 rows.count * planes_.count * half));
      arrivals_.push_back(message(peer, mesh.spectrum + planes.first * row, planes.count * row));
    }
    turn_.rows_with = memory.share(rows_with_);
    const auto [x, y, z] = size_.template as<int>();
    if (planes_.count > 0)
      across_ = transforms.plan_real({y, z}, static_cast<int>(planes_.count), slab_, turn_.waves);
    if (row > 0) along_ = transforms.plan_columns(x, static_cast<int>(row), mesh.spectrum);
  }

  /// Gives the mesh a new brick. Each rank's atoms will stay within its box.
  void fit(const std::vector<Box>& boxes, Mesh<Real>& mesh) {
    const auto brick_of = [&](int rank) {
      const Box& box = boxes[static_cast<std::size_t>(rank)];
      return Brick{planes_under(box.x, size_.x, mesh.order),
                   planes_under(box.y, size_.y, mesh.order),
                   planes_under(box.z, size_.z, mesh.order)};
    };
    const int own = space_.ranks.rank();
    mesh.brick = brick_of(own);
    space_.arrays.fit(mesh.values, mesh.brick.points());
    std::vector<Patch<Real>> of_brick;
    of_slab_.clear();
    for (int peer = 0; peer < space_.ranks.size(); ++peer) {
      if (peer != own) add_patches(of_brick, peer, mesh.brick, share(size_.x, peer));
      add_patches(of_slab_, peer, brick_of(peer), planes_);
    }
    std::size_t points = 0;
    for (const Patch<Real>& patch : of_slab_) points += patch.peer != own ? patch.points() : 0;
    space_.arrays.fit(patches_, points);
    const auto in_brick = [&](const Patch<Real>& patch) {
      return mesh.values + mesh.brick.row(patch.in_brick, 0);
    };
    brick_side_.clear();
    slab_side_.clear();
    for (const Patch<Real>& patch : of_brick)
      brick_side_.push_back(message(patch.peer, in_brick(patch), patch.points()));
    for (Real* room = patches_; Patch<Real>& patch : of_slab_) {
      patch.values =
          patch.peer == own ? in_brick(patch) : std::exchange(room, room + patch.points());
      if (patch.peer != own)
        slab_side_.push_back(message(patch.peer, patch.values, patch.points()));
    }
  }

  /// From the bricks to the spectrum.
  void forward(const Hide& hide) {
    exchange(brick_side_, slab_side_, hide);
    {
      const trace::Stage stage("mesh");
      space_.memory->zero(slab_, slab_points());
      for (const Patch<Real>& patch : of_slab_)
        space_.executor.template for_each<add_to_slab<Real>>(patch.points(), patch, slab_);
      across_.forward();
      space_.executor.template for_each<transpose_wave<Real>>(slab_waves(), turn_, true);
    }
    exchange(parcels_, arrivals_, hide);
    const trace::Stage stage("mesh");
    along_.forward();
  }

  void backward(const Hide& hide) {
    {
      const trace::Stage stage("mesh");
      along_.backward();
    }
    exchange(arrivals_, parcels_, hide);
    {
      const trace::Stage stage("mesh");
      space_.executor.template for_each<transpose_wave<Real>>(slab_waves(), turn_, false);
      across_.backward();
      for (const Patch<Real>& patch : of_slab_)
        space_.executor.template for_each<take_from_slab<Real>>(patch.points(), patch, slab_);
    }
    exchange(slab_side_, brick_side_, hide);
  }

 private:
  using Messages = std::vector<comm::Message>;

  [[nodiscard]] Slice share(uint32_t planes, int rank) const {
    return slice_of(planes, space_.ranks.size(), rank);
  }
  [[nodiscard]] uint32_t slab_points() const { return planes_.count * size_.y * size_.z; }
  [[nodiscard]] uint32_t slab_waves() const { return planes_.count * size_.y * (size_.z / 2 + 1); }

  template <class T>
  static comm::Message message(int peer, T* data, uint32_t count) {
    return {peer, data, count * sizeof(T)};
  }

  /// One, or two if the brick wraps round the mesh and meets both ends of the slab.
  static void add_patches(std::vector<Patch<Real>>& patches, int peer, const Brick& brick,
                          Slice slab) {
    for (const uint32_t start : {slab.first, slab.first + brick.x.planes}) {
      const uint32_t first = greater(brick.x.first, start);
      const uint32_t end = lesser(brick.x.first + brick.x.held, start + slab.count);
      if (first < end)
        patches.push_back({peer, brick, first - brick.x.first, first - start, end - first});
    }
  }

  void exchange(const Messages& sends, const Messages& receives, const Hide& hide) {
    {
      const trace::Stage stage("exchange");
      halo_.start(sends, receives);
    }
    hide(halo_);
  }

  Workspace<Executor>& space_;
  comm::Halo halo_;
  Vec3<uint32_t> size_;
  Slice planes_;
  Real* slab_;
  Real* patches_ = nullptr;  ///< other ranks' parts of the slab
  std::vector<Patch<Real>> of_slab_;
  std::vector<Slice> rows_with_;
  Transposition<Real> turn_{};
  Messages brick_side_, slab_side_, parcels_, arrivals_;
  Fourier across_, along_;
};

}  // namespace tercet::md
