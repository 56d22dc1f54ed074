#pragma once

#include "md/lanes.hpp"

namespace tercet::md {

/// Two vectors with the arithmetic of one number. A pair's formula is one long chain of
/// operations, and a CPU keeps its units busy only if the instructions of two chains alternate.
template <class Real>
struct Twin {
  using V = Lanes<Real>;

  struct Mask {
    V::Mask one, two;

    friend Mask operator&&(std::true_type /*all*/, Mask b) { return b; }
  };

  V one, two;

  Twin() = default;
  Twin(V first, V second) : one(first), two(second) {}
  explicit Twin(V both) : one(both), two(both) {}
  explicit Twin(Real value) : Twin(V(value)) {}

  friend Twin operator+(Twin a, Twin b) { return {a.one + b.one, a.two + b.two}; }
  friend Twin operator-(Twin a, Twin b) { return {a.one - b.one, a.two - b.two}; }
  friend Twin operator*(Twin a, Twin b) { return {a.one * b.one, a.two * b.two}; }
  friend Twin operator/(Twin a, Twin b) { return {a.one / b.one, a.two / b.two}; }
  friend Twin operator-(Twin a) { return {-a.one, -a.two}; }
  friend Mask operator<(Twin a, Twin b) { return {a.one < b.one, a.two < b.two}; }
  friend Twin fused(Twin a, Twin b, Twin c) {
    return {fused(a.one, b.one, c.one), fused(a.two, b.two, c.two)};
  }
  friend Twin exp(Twin a) { return {exp(a.one), exp(a.two)}; }
  friend Twin inverse_root(Twin a) { return {inverse_root(a.one), inverse_root(a.two)}; }
  friend Twin only_if(Mask mask, Twin a) {
    return {only_if(mask.one, a.one), only_if(mask.two, a.two)};
  }
  friend PairValue<Twin> look_up(const Splines<Real>& splines, Twin tables, Twin squared) {
    const PairValue<V> a = look_up(splines, tables.one, squared.one);
    const PairValue<V> b = look_up(splines, tables.two, squared.two);
    return {{a.energy, b.energy}, {a.force, b.force}};
  }
};

/// Changes each vector in a structure of nothing else.
template <template <class> class Fields, class Real, class Change>
Fields<Lanes<Real>> each_field(Fields<Lanes<Real>> fields, Change change) {
  auto* all = reinterpret_cast<Lanes<Real>*>(&fields);
  TERCET_UNROLL
  for (std::size_t k = 0; k < sizeof fields / sizeof(Lanes<Real>); ++k) all[k] = change(all[k]);
  return fields;
}

template <template <class> class Fields, class Real>
Fields<Twin<Real>> twinned(const Fields<Lanes<Real>>& one, const Fields<Lanes<Real>>& two) {
  Fields<Twin<Real>> both;
  TERCET_UNROLL
  for (std::size_t k = 0; k < sizeof one / sizeof(Lanes<Real>); ++k) {
    reinterpret_cast<Twin<Real>*>(&both)[k] = {reinterpret_cast<const Lanes<Real>*>(&one)[k],
                                               reinterpret_cast<const Lanes<Real>*>(&two)[k]};
  }
  return both;
}

}  // namespace tercet::md
