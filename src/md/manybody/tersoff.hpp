// Tersoff's bond order (Phys. Rev. B 37 (1988) 6991, and 39 (1989) 5566 for mixtures), and the form
// of Kumagai, Izumi, Hara and Sakai (Comput. Mater. Sci. 39 (2007) 457). Atom i has the energy
// ½ Σ_j fc(r_j) [A exp(-a r_j) - γ(ζ_j) B exp(-b r_j)], ζ_j = Σ_k ω fc(r_k) g(θ_jk) e(r_j - r_k).
#pragma once

#include "md/forces/force_sum.hpp"
#include "md/neighbors/atom_list.hpp"

namespace tercet::md {

template <class Real>
struct Sloped {
  Real value, slope;
};

/// For a pair of types. They have no bond if `outer` is 0.
template <class Real>
struct alignas(16) TersoffBondKind {
  Real inner, outer, chi, omega;
  Real repulsion, repulsion_decay, attraction, attraction_decay;
};

/// For the type of a central atom. Both forms are cases of this one.
template <class Real>
struct TersoffAtomKind {
  Real beta, eta, delta;
  Real c1, c2, c3, c4, c5, h;
  Real alpha;
  int power;

  /// g = c1 + c2 y (1 + c4 exp(-c5 y)) / (c3 + y), with y = (h - cos θ)^2. Tersoff's own way of
  /// writing it is a difference of two terms that FP32 cannot tell apart.
  [[nodiscard]] TERCET_INLINE Sloped<Real> angular(Real cosine) const {
    const Real y = square(cosine - h);
    const Real inverse = 1 / (c3 + y);
    const Real boost = c4 != 0 ? c4 * exp(-c5 * y) : 0;
    const Real share = y * inverse;
    return {c1 + c2 * share * (1 + boost),
            2 * c2 * (cosine - h) * (c3 * inverse * inverse * (1 + boost) - share * c5 * boost)};
  }

  /// e = exp(α Δ^power), held below what FP32 can multiply.
  [[nodiscard]] TERCET_INLINE Sloped<Real> competition(Real difference) const {
    if (alpha == 0) return {1, 0};
    Real lower = alpha;
    for (int k = 1; k < power; ++k) lower *= difference;
    constexpr Real most = 60;
    const Real exponent = lower * difference;
    const Real value = exp(lesser(exponent, most));
    return {value, exponent < most ? static_cast<Real>(power) * lower * value : 0};
  }

  /// γ / χ = (1 + (β ζ)^η)^-δ, through logarithms, since η can be over 20.
  [[nodiscard]] TERCET_INLINE Sloped<Real> order(Real zeta) const {
    if (!(beta * zeta > Real(1e-30))) return {1, 0};
    const Real t = eta * log(beta * zeta);
    const Real small = exp(-abs(t));
    const Real value = exp(-delta * (greater(t, Real{0}) + log(1 + small)));
    return {value, -value * delta * eta * (t > 0 ? 1 : small) / ((1 + small) * zeta)};
  }
};

template <class Real>
struct TersoffForms {
  uint32_t types = 0;
  Real range_squared = 0;
  Real cubic = 0;                                ///< fc = ½ + (½ + cubic) cos t - cubic cos^3 t
  const TersoffBondKind<Real>* bonds = nullptr;  ///< at `own type * types + other type`
  const TersoffAtomKind<Real>* atoms = nullptr;

  [[nodiscard]] TERCET_INLINE Sloped<Real> taper(const TersoffBondKind<Real>& kind, Real r) const {
    if (r <= kind.inner) return {1, 0};
    const Real rate = Real(pi) / (kind.outer - kind.inner);
    const Real c = std::cos(rate * (r - kind.inner));
    const Real linear = Real(0.5) + cubic;
    return {Real(0.5) + c * (linear - cubic * c * c),
            (3 * cubic * c * c - linear) * rate * std::sin(rate * (r - kind.inner))};
  }
};

template <class Real>
struct TersoffWork {
  TersoffForms<Real> forms;
  AtomList list;
  const Slot<Real>* slots;
  const uint16_t* types;
  ForceSum<Real> sum;
};

/// Room for a TersoffSite. It is apart from that, or a GPU would keep all of both in memory.
template <class Real>
struct TersoffBonds {
  struct alignas(16) Arm {
    Vec3<Real> unit;
    Real length;
  };
  struct alignas(16) Term {
    Real weight, weight_slope;  ///< ω fc
    Real by_zeta, by_length;
  };

  std::array<uint32_t, max_tersoff_bonds> slots;
  std::array<Arm, max_tersoff_bonds> arms;
  std::array<Term, max_tersoff_bonds> terms;
};

/// The bonds of one atom, and the slopes of its energy.
template <class Real>
class TersoffSite {
 public:
  TERCET_INLINE TersoffSite(const State& state, const TersoffWork<Real>& work, uint32_t slot,
                            TersoffBonds<Real>& room)
      : work_(work),
        kinds_(work.forms.bonds + work.types[slot] * work.forms.types),
        centre_(work.forms.atoms[work.types[slot]]),
        slots_(room.slots.data()),
        arms_(room.arms.data()),
        terms_(room.terms.data()) {
    const Surroundings<Real> around(state, work.list, work.slots[slot], slot);
    bool crowded = false;
    // The few that are in range come first, so that a GPU's lanes then work in step.
    for (uint32_t k = 0; k < around.count(); ++k) {
      if ((around.entry(k) & AtomList::frozen) != 0) continue;
      const uint32_t other = around.slot(k);
      const Vec3<Real> arm = around.arm(work.slots[other]);
      const Real squared = dot(arm, arm);
      if (!(squared < work.forms.range_squared && squared < square(kind_of(other).outer))) continue;
      crowded = count_ == max_tersoff_bonds;
      if (crowded) break;
      slots_[count_] = other;
      arms_[count_++] = {arm, squared};
    }
    if (crowded) state.report(Fault::crowded, work.sum.atom_of[slot]);
    for (uint32_t j = 0; j < count_; ++j) {
      const Real inverse = inverse_root(arms_[j].length);
      arms_[j] = {inverse * arms_[j].unit, inverse * arms_[j].length};
      const TersoffBondKind<Real>& kind = kind_of(slots_[j]);
      const Sloped<Real> taper = work.forms.taper(kind, arms_[j].length);
      terms_[j] = {kind.omega * taper.value, kind.omega * taper.slope, 0, 0};
    }
  }

  [[nodiscard]] TERCET_INLINE uint32_t count() const { return count_; }
  [[nodiscard]] TERCET_INLINE uint32_t slot(uint32_t j) const { return slots_[j]; }
  [[nodiscard]] TERCET_INLINE Vec3<Real> arm(uint32_t j) const {
    return arms_[j].length * arms_[j].unit;
  }

  /// The energy of one bond. It has to be taken for all before any gradient.
  TERCET_INLINE Real energy(uint32_t j) {
    const Arm own = arms_[j];
    Real zeta = 0;
    for (uint32_t n = 1; n < count_; ++n) {
      const uint32_t k = after(j, n);
      const Arm other = arms_[k];
      zeta += terms_[k].weight * centre_.angular(dot(own.unit, other.unit)).value *
              centre_.competition(own.length - other.length).value;
    }
    const TersoffBondKind<Real> kind = kind_of(slots_[j]);
    const Sloped<Real> taper = work_.forms.taper(kind, own.length);
    const Sloped<Real> order = centre_.order(zeta);
    const Real repulsion = kind.repulsion / 2 * exp(-kind.repulsion_decay * own.length);
    const Real attraction =
        kind.chi * kind.attraction / 2 * exp(-kind.attraction_decay * own.length);
    const Real whole = repulsion - order.value * attraction;
    terms_[j].by_zeta = -taper.value * attraction * order.slope;
    terms_[j].by_length =
        taper.slope * whole + taper.value * (kind.attraction_decay * order.value * attraction -
                                             kind.repulsion_decay * repulsion);
    return taper.value * whole;
  }

  /// By one neighbour, through its own bond and its part in the orders of the others.
  [[nodiscard]] TERCET_INLINE Vec3<Real> gradient(uint32_t j) const {
    const Arm own = arms_[j];
    const Term term = terms_[j];
    Real by_length = term.by_length;
    Vec3<Real> turn{};
    for (uint32_t n = 1; n < count_; ++n) {
      const uint32_t k = after(j, n);
      const Arm other = arms_[k];
      const Term theirs = terms_[k];
      const Real cosine = dot(own.unit, other.unit);
      const Sloped<Real> g = centre_.angular(cosine);
      const Sloped<Real> in_own = centre_.competition(own.length - other.length);
      const Sloped<Real> in_theirs = centre_.competition(other.length - own.length);
      const Real forth = term.by_zeta * theirs.weight;
      const Real back = theirs.by_zeta * term.weight;
      by_length += g.value * (forth * in_own.slope - back * in_theirs.slope +
                              theirs.by_zeta * term.weight_slope * in_theirs.value);
      turn = fused(g.slope * (forth * in_own.value + back * in_theirs.value),
                   fused(-cosine, own.unit, other.unit), turn);
    }
    return fused(by_length, own.unit, 1 / own.length * turn);
  }

 private:
  using Arm = TersoffBonds<Real>::Arm;
  using Term = TersoffBonds<Real>::Term;

  [[nodiscard]] TERCET_INLINE const TersoffBondKind<Real>& kind_of(uint32_t other) const {
    return kinds_[work_.forms.types > 1 ? work_.types[other] : 0];
  }
  [[nodiscard]] TERCET_INLINE uint32_t after(uint32_t j, uint32_t n) const {
    return j + n < count_ ? j + n : j + n - count_;
  }

  const TersoffWork<Real>& work_;
  const TersoffBondKind<Real>* kinds_;
  TersoffAtomKind<Real> centre_;
  uint32_t count_ = 0;
  uint32_t* slots_;
  Arm* arms_;
  Term* terms_;
};

template <class Real>
TERCET_INLINE Tally tersoff_site(const State& state, const TersoffWork<Real>& work, uint32_t slot) {
  TersoffBonds<Real> room;
  TersoffSite<Real> site(state, work, slot, room);
  if (site.count() == 0) return {};
  Tally tally{};
  for (uint32_t j = 0; j < site.count(); ++j) tally.energy += site.energy(j);
  Vec3<Real> force{};
  for (uint32_t j = 0; j < site.count(); ++j) {
    const Vec3<Real> gradient = site.gradient(j);
    work.sum.add_at_slot(state, site.slot(j), -gradient);
    force = force + gradient;
    tally.stress =
        tally.stress - outer(site.arm(j).template as<double>(), gradient.template as<double>());
  }
  work.sum.add_at_slot(state, slot, force);
  return tally;
}

}  // namespace tercet::md
