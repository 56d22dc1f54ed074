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
template <class Real>
struct Lanes {
  using Tag = hn::CappedTag<Real, 8>;
  static constexpr uint32_t count = hn::MaxLanes(Tag{});

  struct Mask {
    hn::Mask<Tag> bits;

    /// Whether a bit is set in each lane's word.
    template <class Word>
    static Mask of_bit(const std::array<Word, count>& words, uint32_t bit) {
      const hn::RebindToUnsigned<Tag> tag;
      return {hn::RebindMask(
          Tag{}, hn::TestBit(hn::LoadU(tag, words.data()), hn::Set(tag, Word{1} << bit)))};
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

  Real operator[](std::size_t lane) const {
    Real value = 0;
    std::memcpy(&value, reinterpret_cast<const std::byte*>(&raw) + lane * sizeof(Real),
                sizeof(Real));
    return value;
  }
  void set(std::size_t lane, Real value) {
    std::memcpy(reinterpret_cast<std::byte*>(&raw) + lane * sizeof(Real), &value, sizeof(Real));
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
  friend Lanes operator-(Lanes a) { return Lanes(hn::Neg(a.raw)); }
  friend Mask operator<(Lanes a, Lanes b) { return {hn::Lt(a.raw, b.raw)}; }
  friend Lanes fused(Lanes a, Lanes b, Lanes c) { return Lanes(hn::MulAdd(a.raw, b.raw, c.raw)); }
  friend Lanes abs(Lanes a) { return Lanes(hn::Abs(a.raw)); }
  friend Lanes rint(Lanes a) { return Lanes(hn::Round(a.raw)); }
  friend Lanes exp(Lanes a) { return Lanes(hn::Exp(Tag{}, a.raw)); }
  friend Lanes inverse_root(Lanes a) { return Lanes(1) / Lanes(hn::Sqrt(a.raw)); }
  friend Lanes only_if(Mask mask, Lanes a) { return Lanes(hn::IfThenElseZero(mask.bits, a.raw)); }
};

}  // namespace tercet
