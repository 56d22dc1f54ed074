#pragma once

#include <numeric>

#include "core/lanes.hpp"
#include "md/lane_records.hpp"
#include "md/neighbors/pair_list.hpp"

namespace tercet::md {

static_assert(cluster_size == 8 && cluster_size % Lanes<float>::count == 0);

template <class Real>
PairValue<Lanes<Real>> look_up(const Splines<Real>& splines, Lanes<Real> tables,
                               Lanes<Real> squared) {
  using V = Lanes<Real>;
  if (!(V(0) < tables).any()) return {V(0), V(0)};
  std::array<PairValue<Real>, V::count> found;
  for (uint32_t k = 0; k < V::count; ++k) found[k] = splines(tables[k], squared[k]);
  return {V::from([&](uint32_t k) { return found[k].energy; }),
          V::from([&](uint32_t k) { return found[k].force; })};
}

/// Slots, side by side.
template <class Real>
struct SlotLanes {
  using V = Lanes<Real>;

  Vec3<V> fractions;  ///< as `Slot::from` gives them
  V charges;

  /// Lane k has `slots[index(k)]`.
  template <class Index>
  SlotLanes(const Slot<Real>* slots, Index index, const Slot<Real>& origin) {
    const auto fields = load_records<Real>([&](uint32_t k) { return slots + index(k); });
    const auto along = [](V bits, Bits<Real> start) {
      const hn::RebindToSigned<typename V::Tag> tag;
      const auto apart = hn::Sub(hn::BitCast(tag, bits.raw),
                                 hn::Set(tag, static_cast<std::make_signed_t<Bits<Real>>>(start)));
      return V(hn::ConvertTo(typename V::Tag{}, apart)) * V(sizeof(Real) == 4 ? 0x1p-32 : 0x1p-64);
    };
    fractions = {along(fields[0], origin.x), along(fields[1], origin.y),
                 along(fields[2], origin.z)};
    charges = fields[3];
  }
};

/// A cluster's own atoms, as the CPU's loops need them.
template <class Real>
struct Cluster {
  using V = Lanes<Real>;
  using Numbers = std::array<Real, cluster_size>;

  ClusterFrame<Real> frame;
  bool compact = true;
  Vec3<Numbers> fractions, places;
  Numbers charges;
  std::array<uint32_t, cluster_size> slots;

  [[gnu::flatten]] Cluster(const State& state, const PairList<Real>& list, uint32_t cluster,
                           double distance)
      : frame(state.cell(), list.slots[cluster * cluster_size], distance) {
    const auto store = [](const Vec3<V>& from, Vec3<Numbers>& to, uint32_t first) {
      from.x.store(&to.x[first]);
      from.y.store(&to.y[first]);
      from.z.store(&to.z[first]);
    };
    for (uint32_t k = 0; k < cluster_size; ++k) slots[k] = list.member(cluster, k);
    for (uint32_t first = 0; first < cluster_size; first += V::count) {
      const SlotLanes<Real> atoms(
          list.slots, [&](uint32_t k) { return slots[first + k]; }, frame.origin);
      store(atoms.fractions, fractions, first);
      store(frame.template place<true>(atoms.fractions), places, first);
      atoms.charges.store(&charges[first]);
    }
    compact = frame.holds(extreme([](Real a, Real b) { return greater(a, abs(b)); }));
    if (!compact) places = fractions;
  }

  /// In every lane.
  [[nodiscard]] Vec3<V> place(uint32_t k) const {
    return {V(places.x[k]), V(places.y[k]), V(places.z[k])};
  }

  /// Of the fractions along each axis, and zero.
  template <class Choose>
  [[nodiscard]] Vec3<Real> extreme(Choose choose) const {
    const auto of = [&](const Numbers& n) {
      return std::accumulate(n.begin(), n.end(), Real{0}, choose);
    };
    return {of(fractions.x), of(fractions.y), of(fractions.z)};
  }
};

/// Finds the lanes that may be within a distance of any atom of a cluster.
template <bool Compact, class Real>
class Sieve {
  using V = Lanes<Real>;

 public:
  Sieve(const Cluster<Real>& own, double distance)
      : own_(own), squared_(static_cast<Real>(square(distance))) {
    Real widest = 0;
    for (uint32_t k = 0; k < cluster_size; ++k) {
      slopes_[k] = V(-2) * own.place(k);
      squares_[k] = squared_length(own.place(k));
      widest = greater(widest, squares_[k][0]);
    }
    limit_ = V(squared_ + 64 * std::numeric_limits<Real>::epsilon() * (widest + squared_));
  }

  /// Of places in the cluster's frame.
  [[nodiscard]] V::Mask operator()(const Vec3<V>& b) const {
    if constexpr (Compact) {
      // |a - b|² as a² - 2 a·b + b² takes half the operations. The limit allows for its rounding.
      const auto part = [&](uint32_t k) {
        const Vec3<V>& slope = slopes_[k];
        return fused(b.x, slope.x, fused(b.y, slope.y, fused(b.z, slope.z, squares_[k])));
      };
      // The first atom is the origin.
      const V least = lesser(lesser(lesser(V(0), part(1)), lesser(part(2), part(3))),
                             lesser(lesser(part(4), part(5)), lesser(part(6), part(7))));
      return least < limit_ - squared_length(b);
    } else {
      auto any = own_.frame.template near<false>(own_.place(0), b, squared_);
      for (uint32_t k = 1; k < cluster_size; ++k)
        any = any || own_.frame.template near<false>(own_.place(k), b, squared_);
      return any;
    }
  }

 private:
  const Cluster<Real>& own_;
  Real squared_;
  std::array<Vec3<V>, cluster_size> slopes_;
  std::array<V, cluster_size> squares_;
  V limit_;
};

}  // namespace tercet::md
