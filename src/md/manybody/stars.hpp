// Three- and four-body terms: angles and inversions between any atoms that are near a central one.
#pragma once

#include "md/forces/bonded_forms.hpp"
#include "md/forces/geometry.hpp"
#include "md/neighbors/atom_list.hpp"

namespace tercet::md {

/// A term with so many arms. Ends of one type are next to each other.
template <class Form, std::size_t Arms>
struct StarKind {
  Form form;
  std::array<uint32_t, Arms> ends;
  double cutoff;
  Parameters parameters;
};

using ThreeBodyKind = StarKind<ThreeBodyForm, 2>;
using FourBodyKind = StarKind<InversionForm, 3>;

/// Stillinger and Weber's parameters are ελ, cos θ0, and γσ and aσ for each arm.
TERCET_INLINE Dual<3> three_body_energy(const ThreeBodyKind& kind, Dual<3> angle, Dual<3> r1,
                                        Dual<3> r2) {
  const Parameters& p = kind.parameters;
  AngleForm as_angle = AngleForm::harmonic;
  switch (kind.form) {
    case ThreeBodyForm::harmonic: break;
    case ThreeBodyForm::truncated: as_angle = AngleForm::truncated; break;
    case ThreeBodyForm::screened: as_angle = AngleForm::screened; break;
    case ThreeBodyForm::screened_vessal: as_angle = AngleForm::screened_vessal; break;
    case ThreeBodyForm::truncated_vessal: as_angle = AngleForm::truncated_vessal; break;
    case ThreeBodyForm::hydrogen_bond: {
      constexpr double longest_covalent_arm = 1.5;
      const Dual<3> cosine = cos(angle);
      const Dual<3> squared = square(r1) + square(r2) - 2 * r1 * r2 * cosine;
      if (!(lesser(r1.value, r2.value) < longest_covalent_arm &&
            squared.value < square(kind.cutoff)))
        return 0;
      const Dual<3> x = square(p[1]) / squared;
      return p[0] * square(square(cosine)) * square(square(x)) * x * (5 * x - 6);
    }
    case ThreeBodyForm::stillinger_weber:
      if (!(r1.value < p[3] && r2.value < p[5])) return 0;
      return p[0] * square(cos(angle) - p[1]) * exp(p[2] / (r1 - p[3]) + p[4] / (r2 - p[5]));
  }
  return angle_energy(as_angle, p, angle, r1, r2);
}

template <class Real, class Kind>
struct StarWork {
  const Kind* kinds;
  const Slice* kinds_of;  ///< by the type of the centre
  AtomList list;
  const Slot<Real>* slots;
  const uint16_t* types;
  ForceSum<Real> sum;
};

TERCET_INLINE double star_energy(const ThreeBodyKind& kind, std::array<Pull, 2>& pulls) {
  return bend(pulls[0], pulls[1], [&](Dual<3> angle, Dual<3> r1, Dual<3> r2) {
    return three_body_energy(kind, angle, r1, r2);
  });
}

TERCET_INLINE double star_energy(const FourBodyKind& kind, std::array<Pull, 3>& pulls) {
  return invert(pulls, [&](Dual1 x) { return inversion_energy(kind.form, kind.parameters, x); });
}

/// Finds the terms about one atom, arm by arm.
template <class Real, class Kind>
class Star {
 public:
  TERCET_INLINE Star(const State& state, const StarWork<Real, Kind>& work, uint32_t slot)
      : state_(state),
        work_(work),
        around_(state, work.list, work.slots[slot], slot),
        centre_(work.sum.atom_of[slot]) {}

  /// Like ends come in the order of their ids, so that each set counts once and on any ranks alike.
  template <std::size_t Arm = 0>
  TERCET_INLINE void add(const Kind& kind) {
    for (uint32_t k = next(kind, Arm, 0); k < around_.count(); k = next(kind, Arm, k + 1)) {
      if constexpr (Arm + 1 < arms) {
        add<Arm + 1>(kind);
      } else {
        add_term(kind);
      }
    }
  }

  [[nodiscard]] TERCET_INLINE const Tally& tally() const { return tally_; }

 private:
  static constexpr std::size_t arms = std::tuple_size_v<decltype(Kind::ends)>;

  /// Sets an arm to the first neighbour from `k` on that will do, and returns its place.
  TERCET_INLINE uint32_t next(const Kind& kind, std::size_t arm, uint32_t k) {
    const bool follows_like = arm > 0 && kind.ends[arm - 1] == kind.ends[arm];
    for (; k < around_.count(); ++k) {
      const uint32_t other = around_.slot(k);
      if (work_.types[other] != kind.ends[arm]) continue;
      const Vec3d vector = around_.arm(work_.slots[other]).template as<double>();
      if (dot(vector, vector) > square(kind.cutoff)) continue;
      const uint32_t atom = work_.sum.atom_of[other];
      if (follows_like && state_.ids[atom] <= state_.ids[pulls_[arm - 1].atom]) continue;
      pulls_[arm] = {atom, vector, {}};
      break;
    }
    return k;
  }

  TERCET_INLINE void add_term(const Kind& kind) {
    bool frozen = state_.site(centre_).frozen;
    for (const Pull& pull : pulls_) frozen = frozen && state_.site(pull.atom).frozen;
    if (frozen) return;
    std::array<Pull, arms> pulls = pulls_;
    tally_.energy += star_energy(kind, pulls);
    if constexpr (arms == 2) {
      tally_.stress = tally_.stress + apply(state_, work_.sum, centre_, pulls[0], pulls[1]);
    } else {
      tally_.stress =
          tally_.stress + apply(state_, work_.sum, centre_, pulls[0], pulls[1], pulls[2]);
    }
  }

  const State& state_;
  const StarWork<Real, Kind>& work_;
  Surroundings<Real> around_;
  uint32_t centre_;
  std::array<Pull, arms> pulls_{};
  Tally tally_{};
};

template <class Real, class Kind>
TERCET_INLINE Tally star_terms(const State& state, const StarWork<Real, Kind>& work,
                               uint32_t slot) {
  const Slice kinds = work.kinds_of[work.types[slot]];
  Star<Real, Kind> star(state, work, slot);
  for (uint32_t k = kinds.first; k < kinds.first + kinds.count; ++k) star.add(work.kinds[k]);
  return star.tally();
}

}  // namespace tercet::md
