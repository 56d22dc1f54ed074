// Users of this header link tercet_lanes.
#pragma once

#include <hwy/highway.h>
// Highway's own header has to come first.
#include <hwy/contrib/math/math-inl.h>

#include <array>
#include <cstring>

#include "core/device/portable.hpp"

namespace tercet {

namespace hn = hwy::HWY_NAMESPACE;

/// A CPU vector with the arithmetic of a number, so that formulas take it as they are.
template <class Real, uint32_t Most = 8>
struct Lanes {
  using Tag = hn::CappedTag<Real, Most>;
  static constexpr uint32_t count = hn::MaxLanes(Tag{});

  struct Mask {
    hn::Mask<Tag> bits;

    /// Whether a bit is set in each lane's word.
    template <class Word>
    static Mask of_bit(const std::array<Word, Lanes::count>& words, uint32_t bit) {
      const hn::RebindToUnsigned<Tag> tag;
      return {hn::RebindMask(
          Tag{}, hn::TestBit(hn::LoadU(tag, words.data()), hn::Set(tag, Word{1} << bit)))};
    }
    static Mask first(std::size_t lanes) { return {hn::FirstN(Tag{}, lanes)}; }
    [[nodiscard]] std::size_t count() const { return hn::CountTrue(Tag{}, bits); }
    [[nodiscard]] bool any() const { return !hn::AllFalse(Tag{}, bits); }
    /// Bit k is lane k's.
    [[nodiscard]] uint8_t packed() const {
      std::array<uint8_t, 8> bytes{};
      hn::StoreMaskBits(Tag{}, bits, bytes.data());
      return bytes[0];
    }
    friend Mask operator&&(Mask a, Mask b) { return {hn::And(a.bits, b.bits)}; }
    friend Mask operator||(Mask a, Mask b) { return {hn::Or(a.bits, b.bits)}; }
  };

  hn::Vec<Tag> raw;

  Lanes() = default;
  explicit Lanes(Real value) : raw(hn::Set(Tag{}, value)) {}
  explicit Lanes(hn::Vec<Tag> vector) : raw(vector) {}

  static Lanes load(const Real* from) { return Lanes(hn::LoadU(Tag{}, from)); }
  void store(Real* to) const { hn::StoreU(raw, Tag{}, to); }

  /// Lane k holds `value(k)`.
  template <class Value>
  static Lanes from(Value value) {
    std::array<Real, count> values;
    for (uint32_t k = 0; k < count; ++k) values[k] = value(k);
    return load(values.data());
  }

  Real operator[](std::size_t lane) const {
    Real value = 0;
    std::memcpy(&value, reinterpret_cast<const std::byte*>(&raw) + lane * sizeof(Real),
                sizeof(Real));
    return value;
  }

  /// Each lane takes the lane of these that its word names.
  template <class Word>
  [[nodiscard]] Lanes chosen(const std::array<Word, count>& words) const {
    const hn::RebindToUnsigned<Tag> tag;
    return Lanes(
        hn::TableLookupLanes(raw, hn::IndicesFromVec(Tag{}, hn::LoadU(tag, words.data()))));
  }

  /// Sets one lane of a structure of vectors from the same structure of numbers.
  template <template <class> class Fields>
  static void set_fields(Fields<Lanes>& to, std::size_t lane, const Fields<Real>& from) {
    constexpr std::size_t fields = std::min(sizeof to / sizeof(Lanes), sizeof from / sizeof(Real));
    for (std::size_t k = 0; k < fields; ++k) {
      std::memcpy(reinterpret_cast<std::byte*>(&to) + k * sizeof(Lanes) + lane * sizeof(Real),
                  reinterpret_cast<const std::byte*>(&from) + k * sizeof(Real), sizeof(Real));
    }
  }

  [[nodiscard]] Real sum() const { return hn::ReduceSum(Tag{}, raw); }

  friend Lanes operator+(Lanes a, Lanes b) { return Lanes(hn::Add(a.raw, b.raw)); }
  friend Lanes operator-(Lanes a, Lanes b) { return Lanes(hn::Sub(a.raw, b.raw)); }
  friend Lanes operator*(Lanes a, Lanes b) { return Lanes(hn::Mul(a.raw, b.raw)); }
  friend Lanes operator/(Lanes a, Lanes b) { return Lanes(hn::Div(a.raw, b.raw)); }
  friend Lanes operator-(Lanes a) {
    // The compiler can merge its own negation into a fused product, but not Highway's.
    if constexpr (requires { -a.raw.raw; }) {
      return Lanes(hn::Vec<Tag>{-a.raw.raw});
    } else {
      return Lanes(hn::Neg(a.raw));
    }
  }
  friend Mask operator<(Lanes a, Lanes b) { return {hn::Lt(a.raw, b.raw)}; }
  friend Lanes fused(Lanes a, Lanes b, Lanes c) { return Lanes(hn::MulAdd(a.raw, b.raw, c.raw)); }
  friend Lanes lesser(Lanes a, Lanes b) { return Lanes(hn::Min(a.raw, b.raw)); }
  friend Lanes abs(Lanes a) { return Lanes(hn::Abs(a.raw)); }
  friend Lanes rint(Lanes a) { return Lanes(hn::Round(a.raw)); }
  friend Lanes exp(Lanes a) { return Lanes(hn::Exp(Tag{}, a.raw)); }
  friend Lanes inverse_root(Lanes a) { return Lanes(1) / Lanes(hn::Sqrt(a.raw)); }
  friend Lanes either(Mask mask, Lanes yes, Lanes no) {
    return Lanes(hn::IfThenElse(mask.bits, yes.raw, no.raw));
  }
  friend Lanes only_if(Mask mask, Lanes a) { return Lanes(hn::IfThenElseZero(mask.bits, a.raw)); }
};

}  // namespace tercet
