#pragma once

#include <hwy/highway.h>
// Highway's own header has to come first.
#include <hwy/contrib/math/math-inl.h>

#include "md/neighbors/pair_list.hpp"

namespace tercet::md {

namespace hn = hwy::HWY_NAMESPACE;

/// A CPU vector with the arithmetic of a number, so that the pair formulas take it as they are.
/// Its lanes are atoms of one cluster.
template <class Real>
struct Lanes {
  using Tag = hn::CappedTag<Real, cluster_size>;
  static constexpr uint32_t count = hn::MaxLanes(Tag{});
  /// The vectors that make a cluster.
  static constexpr uint32_t parts = cluster_size / count;

  struct Mask {
    hn::Mask<Tag> bits;

    static Mask of_bits(uint32_t low_bits) {
      const uint64_t padded = low_bits & ((1U << count) - 1);
      return {hn::LoadMaskBits(Tag{}, reinterpret_cast<const uint8_t*>(&padded))};
    }
    [[nodiscard]] bool any() const { return !hn::AllFalse(Tag{}, bits); }
    friend Mask operator&&(Mask a, Mask b) { return {hn::And(a.bits, b.bits)}; }
    friend Mask operator||(Mask a, Mask b) { return {hn::Or(a.bits, b.bits)}; }
  };

  hn::Vec<Tag> raw;

  Lanes() = default;
  explicit Lanes(Real value) : raw(hn::Set(Tag{}, value)) {}
  explicit Lanes(hn::Vec<Tag> vector) : raw(vector) {}

  /// Lane k holds `value(k)`.
  template <class Value>
  static Lanes from(Value value) {
    std::array<Real, count> values;
    for (uint32_t k = 0; k < count; ++k) values[k] = value(k);
    return Lanes(hn::LoadU(Tag{}, values.data()));
  }

  [[nodiscard]] std::array<Real, count> values() const {
    std::array<Real, count> result;
    hn::StoreU(raw, Tag{}, result.data());
    return result;
  }
  [[nodiscard]] Real sum() const { return hn::ReduceSum(Tag{}, raw); }

  friend Lanes operator+(Lanes a, Lanes b) { return Lanes(hn::Add(a.raw, b.raw)); }
  friend Lanes operator-(Lanes a, Lanes b) { return Lanes(hn::Sub(a.raw, b.raw)); }
  friend Lanes operator*(Lanes a, Lanes b) { return Lanes(hn::Mul(a.raw, b.raw)); }
  friend Lanes operator/(Lanes a, Lanes b) { return Lanes(hn::Div(a.raw, b.raw)); }
  friend Lanes operator-(Lanes a) { return Lanes(hn::Neg(a.raw)); }
  friend Mask operator<(Lanes a, Lanes b) { return {hn::Lt(a.raw, b.raw)}; }
  friend Lanes fused(Lanes a, Lanes b, Lanes c) { return Lanes(hn::MulAdd(a.raw, b.raw, c.raw)); }
  friend Lanes abs(Lanes a) { return Lanes(hn::Abs(a.raw)); }
  friend Lanes rint(Lanes a) { return Lanes(hn::Round(a.raw)); }
  friend Lanes exp(Lanes a) { return Lanes(hn::Exp(Tag{}, a.raw)); }
  friend Lanes inverse_root(Lanes a) { return Lanes(1) / Lanes(hn::Sqrt(a.raw)); }
  friend Lanes only_if(Mask mask, Lanes a) { return Lanes(hn::IfThenElseZero(mask.bits, a.raw)); }

  friend PairValue<Lanes> look_up(const Splines<Real>& splines, Lanes tables, Lanes squared) {
    if (!(Lanes(0) < tables).any()) return {Lanes(0), Lanes(0)};
    const auto table = tables.values();
    const auto at = squared.values();
    std::array<PairValue<Real>, count> found;
    for (uint32_t k = 0; k < count; ++k) found[k] = splines(table[k], at[k]);
    return {from([&](uint32_t k) { return found[k].energy; }), from([&](uint32_t k) { return found[k].force; })};
  }
};

template <class Real>
Vec3<Lanes<Real>> broadcast(Vec3<Real> v) {
  return {Lanes<Real>(v.x), Lanes<Real>(v.y), Lanes<Real>(v.z)};
}

/// A cluster's atoms in vectors.
template <class Real>
struct ClusterLanes {
  using V = Lanes<Real>;

  ClusterFrame<Real> frame;
  bool compact = true;
  Vec3<Real> low{}, high{};  ///< in fractions
  std::array<Vec3<V>, V::parts> places;

  ClusterLanes(const State& state, const PairList<Real>& list, uint32_t cluster, double distance)
      : frame(state.cell(), list.slots[cluster * cluster_size], distance) {
    std::array<Vec3<Real>, cluster_size> at;
    for (uint32_t k = 0; k < cluster_size; ++k) {
      const Vec3<Real> s = at[k] = list.slots[list.member(state, cluster, k)].from(frame.origin);
      compact = compact && frame.holds(s);
      low = {lesser(low.x, s.x), lesser(low.y, s.y), lesser(low.z, s.z)};
      high = {greater(high.x, s.x), greater(high.y, s.y), greater(high.z, s.z)};
    }
    for (uint32_t k = 0; k < cluster_size && compact; ++k) {
      at[k] = frame.template place<true>(list.slots[list.member(state, cluster, k)]);
    }
    for (uint32_t part = 0; part < V::parts; ++part) {
      const auto along = [&](int axis) { return V::from([&](uint32_t k) { return at[part * V::count + k][axis]; }); };
      places[part] = {along(0), along(1), along(2)};
    }
  }
};

}  // namespace tercet::md
