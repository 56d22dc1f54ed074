// Between records of four numbers, anywhere in memory, and four vectors with a record in each lane.
// CPUs shuffle fastest within blocks of 16 bytes, so whole blocks are moved by loads and stores.
#pragma once

#include "core/lanes.hpp"

namespace tercet::md {
namespace records {

template <class Real>
inline constexpr uint32_t in_block = 16 / sizeof(Real);

/// The block that begins with lane k comes from `at(first + k)`.
template <class Tag, class At>
hn::Vec<Tag> joined(Tag tag, At at, uint32_t first) {
  constexpr uint32_t count = hn::MaxLanes(Tag{});
  if constexpr (count == in_block<hn::TFromD<Tag>>) {
    return hn::LoadU(tag, at(first));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, joined(half, at, first + count / 2), joined(half, at, first));
  }
}

/// The block that begins with lane k is taken from what is `at(first + k)`.
template <class Tag, class At>
void subtract(Tag tag, hn::Vec<Tag> blocks, At at, uint32_t first) {
  constexpr uint32_t count = hn::MaxLanes(Tag{});
  if constexpr (count == in_block<hn::TFromD<Tag>>) {
    auto* to = at(first);
    hn::StoreU(hn::Sub(hn::LoadU(tag, to), blocks), tag, to);
  } else {
    const hn::Half<Tag> half;
    subtract(half, hn::LowerHalf(half, blocks), at, first);
    subtract(half, hn::UpperHalf(half, blocks), at, first + count / 2);
  }
}

/// Of each square of blocks.
template <class Real>
std::array<Lanes<Real>, 4> transposed(const std::array<Lanes<Real>, 4>& rows) {
  using V = Lanes<Real>;
  const typename V::Tag tag;
  const auto low = [&](V a, V b) { return V(hn::InterleaveLower(tag, a.raw, b.raw)); };
  const auto high = [&](V a, V b) { return V(hn::InterleaveUpper(tag, a.raw, b.raw)); };
  const auto [a, b, c, d] = rows;
  if constexpr (in_block<Real> == 2) {
    return {low(a, b), high(a, b), low(c, d), high(c, d)};
  } else {
    return {low(low(a, c), low(b, d)), high(low(a, c), low(b, d)), low(high(a, c), high(b, d)),
            high(high(a, c), high(b, d))};
  }
}

}  // namespace records

/// Lane k has the record that `record(k)` points to.
template <class Real, class Record>
std::array<Lanes<Real>, 4> load_records(Record record) {
  std::array<Lanes<Real>, 4> rows;
  TERCET_UNROLL
  for (uint32_t row = 0; row < 4; ++row) {
    const uint32_t lane = row % records::in_block<Real>;
    const auto at = [&](uint32_t k) {
      return reinterpret_cast<const Real*>(record(k)) + row - lane;
    };
    rows[row] = Lanes<Real>(records::joined(typename Lanes<Real>::Tag{}, at, lane));
  }
  return records::transposed(rows);
}

/// Lanes may share a record.
template <class Real, class Record>
void subtract_from_records(const std::array<Lanes<Real>, 4>& fields, Record record) {
  const std::array<Lanes<Real>, 4> rows = records::transposed(fields);
  TERCET_UNROLL
  for (uint32_t row = 0; row < 4; ++row) {
    const uint32_t lane = row % records::in_block<Real>;
    const auto at = [&](uint32_t k) { return record(k)->data() + row - lane; };
    records::subtract(typename Lanes<Real>::Tag{}, rows[row].raw, at, lane);
  }
}

}  // namespace tercet::md
