#pragma once

#include <span>
#include <vector>

#include "md/lanes.hpp"

namespace tercet::md {

/// The neighbours of a cluster at this step, side by side in batches. Each task is a short loop of
/// its own, since a CPU can overlap the turns of a loop only if they are short.
template <class Real>
class NearAtoms {
 public:
  using V = Lanes<Real>;
  using Words = std::array<Bits<Real>, V::count>;

  template <bool Compact>
  [[gnu::flatten, gnu::noinline]] void gather(const PairList<Real>& list, uint32_t cluster,
                                              const Cluster<Real>& own) {
    const std::size_t count = count_ = list.counts[cluster];
    make_room(batches() + 1);
    const uint32_t* neighbors = list.neighbors + list.first_entry(cluster);
    const uint8_t* masks = list.masks + list.first_entry(cluster);
    // Lanes to spare can be put out of reach only where positions do not wrap.
    with_masks_ = Compact ? entries_with_masks({masks, count}) : count;
    const Columns to = columns();
    const auto take = [&, frame = own.frame, slots = list.slots](std::size_t first, auto slot) {
      const SlotLanes<Real> others(slots, slot, frame.origin);
      const Vec3<V> place = frame.template place<Compact>(others.fractions);
      place.x.store(to.x + first);
      place.y.store(to.y + first);
      place.z.store(to.z + first);
      others.charges.store(to.charges + first);
      widen(neighbors + first, to.slots + first);
    };
    // The gaps between clusters' entries defeat the CPU's own prefetching.
    const std::size_t next = list.first_entry(lesser(cluster + 1, list.clusters - 1));
    std::size_t first = 0;
    for (const auto [ahead, masks_ahead] = std::pair(list.neighbors + next, list.masks + next);
         first + V::count <= count; first += V::count) {
      __builtin_prefetch(ahead + first);
      __builtin_prefetch(masks_ahead + first);
      take(first, [&](std::size_t k) { return neighbors[first + k]; });
    }
    if (first < count)
      take(first, [&](std::size_t k) { return neighbors[lesser(first + k, count - 1)]; });
    for (first = 0; first < with_masks_; first += V::count) widen(masks + first, to.masks + first);
  }

  /// Drops those in the skin, which are beyond the cutoff of all the cluster's atoms.
  [[gnu::flatten, gnu::noinline]] void sift(const Cluster<Real>& own, double cutoff) {
    const Sieve<true, Real> sieve(own, cutoff);
    const Columns all = columns();
    const std::span near(near_.data(), batches());
    for (std::size_t first = 0; typename V::Mask& mask : near) {
      mask = sieve({V::load(all.x + first), V::load(all.y + first), V::load(all.z + first)});
      first += V::count;
    }
    if (near.empty()) return;
    near.back() = near.back() && V::Mask::first(count_ - (near.size() - 1) * V::count);
    const std::size_t masked = batches_for(with_masks_);
    std::size_t kept = 0;
    const auto keep = [&](std::size_t batch, auto*... column) {
      const typename V::Mask mask = near[batch];
      (compress(column + batch * V::count, mask, column + kept), ...);
      kept += mask.count();
    };
    for (std::size_t batch = 0; batch < masked; ++batch)
      keep(batch, all.x, all.y, all.z, all.charges, all.slots, all.masks);
    with_masks_ = kept;
    for (std::size_t batch = masked; batch < near.size(); ++batch)
      keep(batch, all.x, all.y, all.z, all.charges, all.slots);
    count_ = kept;
  }

  /// Fills the last batch with atoms that meet none of the cluster's.
  void close(const Cluster<Real>& own, double cutoff) {
    const Columns all = columns();
    std::fill_n(all.masks + with_masks_, V::count, own.compact ? 0xff : 0);
    std::fill_n(all.slots + count_, V::count, own.slots[0]);
    V(*std::ranges::max_element(own.places.x) + 2 * static_cast<Real>(cutoff))
        .store(all.x + count_);
    for (Real* column : {all.y, all.z, all.charges}) V(0).store(column + count_);
  }

  [[nodiscard]] std::size_t batches() const { return batches_for(count_); }
  /// In the batches after these, every pair interacts.
  [[nodiscard]] std::span<const Words> masks() const {
    return {masks_.data(), batches_for(with_masks_)};
  }
  /// In the cluster's frame.
  [[nodiscard]] Vec3<const V*> places() const { return {x_.data(), y_.data(), z_.data()}; }
  [[nodiscard]] const V* charges() const { return charges_.data(); }
  [[nodiscard]] std::span<const Words> slots() const { return {slots_.data(), batches()}; }

 private:
  struct Columns {
    Real *x, *y, *z, *charges;
    Bits<Real>*slots, *masks;
  };

  static std::size_t batches_for(std::size_t entries) {
    return (entries + V::count - 1) / V::count;
  }

  void make_room(std::size_t batches) {
    if (x_.size() >= batches) return;
    near_.resize(batches);
    for (auto* column : {&x_, &y_, &z_, &charges_}) column->resize(batches);
    for (auto* column : {&slots_, &masks_}) column->resize(batches);
  }

  Columns columns() {
    const auto numbers = [](std::vector<V>& all) { return reinterpret_cast<Real*>(all.data()); };
    const auto words = [](std::vector<Words>& all) {
      return reinterpret_cast<Bits<Real>*>(all.data());
    };
    return {numbers(x_), numbers(y_), numbers(z_), numbers(charges_), words(slots_), words(masks_)};
  }

  /// A cluster's room is whole lines, so whole vectors of its entries can be read.
  template <class Narrow>
  static void widen(const Narrow* from, Bits<Real>* to) {
    const hn::RebindToUnsigned<typename V::Tag> tag;
    const auto narrow = hn::LoadU(hn::Rebind<Narrow, typename V::Tag>{}, from);
    if constexpr (sizeof(Narrow) == sizeof(Real)) {
      hn::StoreU(narrow, tag, to);
    } else {
      hn::StoreU(hn::PromoteTo(tag, narrow), tag, to);
    }
  }

  template <class T>
  static void compress(const T* from, V::Mask mask, T* to) {
    const hn::Rebind<T, typename V::Tag> tag;
    hn::StoreU(hn::Compress(hn::LoadU(tag, from), hn::RebindMask(tag, mask.bits)), tag, to);
  }

  /// All masks after these are full.
  static std::size_t entries_with_masks(std::span<const uint8_t> masks) {
    std::size_t end = masks.size();
    for (uint64_t eight = 0; end >= sizeof eight; end -= sizeof eight) {
      std::memcpy(&eight, &masks[end - sizeof eight], sizeof eight);
      if (~eight != 0) break;
    }
    while (end > 0 && masks[end - 1] == 0xff) --end;
    return end;
  }

  std::vector<V> x_, y_, z_, charges_;
  std::vector<Words> slots_, masks_;
  std::vector<typename V::Mask> near_;
  std::size_t count_ = 0, with_masks_ = 0;
};

}  // namespace tercet::md
