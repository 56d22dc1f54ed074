// The non-bonded energy and force of a pair, as the kernels evaluate them. `V` is the number type:
// `Real` on a GPU, and a vector of them on the CPU.
#pragma once

#include <array>
#include <concepts>
#include <cstring>

#include "core/fused.hpp"
#include "core/vec3.hpp"

namespace tercet::md {

using tercet::fused;

template <class V>
TERCET_INLINE Vec3<V> fused(V factor, const Vec3<V>& b, const Vec3<V>& c) {
  return {fused(factor, b.x, c.x), fused(factor, b.y, c.y), fused(factor, b.z, c.z)};
}

template <class V>
TERCET_INLINE V squared_length(const Vec3<V>& d) {
  return fused(d.x, d.x, fused(d.y, d.y, d.z * d.z));
}

template <std::floating_point Real>
TERCET_INLINE Real inverse_root(Real x) {
#ifdef __CUDA_ARCH__
  return rsqrt(x);
#else
  return 1 / std::sqrt(x);
#endif
}

/// Unlike a product with 0 or 1, this also drops an infinity.
template <std::floating_point Real>
TERCET_INLINE Real only_if(bool condition, Real x) {
  return condition ? x : 0;
}

template <class V>
struct Distance {
  V squared, inverse, inverse_squared;

  [[nodiscard]] TERCET_INLINE V length() const { return squared * inverse; }
};

/// U, and -(dU/dr) / r.
template <class V>
struct PairValue {
  V energy, force;
};

/// The unsigned integer as wide as `Real`.
template <class Real>
using Bits = std::conditional_t<sizeof(Real) == 4, uint32_t, uint64_t>;

/// Cubics for U and for the force, on intervals of r^2 that its leading bits number. So the
/// relative resolution is even, from close collisions to the cutoff, and no root is needed.
template <class Real>
struct Splines {
  static constexpr unsigned octave_bits = sizeof(Real) == 4 ? 8 : 9;
  static constexpr unsigned shift = std::numeric_limits<Real>::digits - 1 - octave_bits;

  struct alignas(16) Interval {
    std::array<Real, 4> force, energy;
  };

  const Interval* intervals = nullptr;
  Bits<Real> first = 0;  ///< the number of the first interval
  uint32_t count = 0;    ///< in each table

  /// Tables count from 1, and table 0 is zero everywhere.
  [[nodiscard]] TERCET_INLINE PairValue<Real> operator()(Real table, Real squared) const {
    if (table == 0) return {0, 0};
    constexpr Bits<Real> width = Bits<Real>{1} << shift;
    const Bits<Real> at =
        clamped(bits_of(squared), first * width, (first + count) * width - 1) - first * width;
    const Real t = static_cast<Real>(at % width) * (Real{1} / width);
    const Interval c =
        intervals[std::size_t{static_cast<uint32_t>(table) - 1} * count + at / width];
    const auto cubic = [t](const std::array<Real, 4>& y) {
      return fused(fused(fused(y[3], t, y[2]), t, y[1]), t, y[0]);
    };
    return {cubic(c.energy), cubic(c.force)};
  }
};

template <class Real>
TERCET_INLINE PairValue<Real> look_up(const Splines<Real>& splines, Real table, Real squared) {
  return splines(table, squared);
}

// The van der Waals kernels. Each holds nothing but the coefficients of one pair of types.

/// c12 / r^12 - c6 / r^6
template <class V>
struct alignas(greater(lesser<std::size_t>(16, 2 * sizeof(V)), alignof(V))) TwelveSix {
  V c12, c6;

  template <class Real>
  TERCET_INLINE PairValue<V> operator()(const Distance<V>& r,
                                        const Splines<Real>& /*unused*/) const {
    const V sixth = r.inverse_squared * r.inverse_squared * r.inverse_squared;
    const V energy = fused(c12, sixth, -c6);
    return {energy * sixth, fused(c12, sixth, energy) * sixth * (V(6) * r.inverse_squared)};
  }
};

/// a exp(-b r) - c6 / r^6 - c8 / r^8
template <class V>
struct alignas(greater<std::size_t>(16, alignof(V))) Born {
  V a, b, c6, c8;

  template <class Real>
  TERCET_INLINE PairValue<V> operator()(const Distance<V>& r,
                                        const Splines<Real>& /*unused*/) const {
    const V sixth = r.inverse_squared * r.inverse_squared * r.inverse_squared;
    const V repulsion = a * exp(-b * r.length());
    const V dispersion = fused(c8, r.inverse_squared, c6);
    const V slope = fused(V(8) * c8, r.inverse_squared, V(6) * c6);
    return {fused(-dispersion, sixth, repulsion),
            fused(repulsion * b, r.inverse, -slope * sixth * r.inverse_squared)};
  }
};

/// Any form: the sum of those two, a spline and a straight line, within a range of its own.
template <class V>
struct AnyVdw {
  Born<V> born;
  TwelveSix<V> twelve_six;
  V constant, linear, range_squared, table;

  template <class Real>
  TERCET_INLINE PairValue<V> operator()(const Distance<V>& r, const Splines<Real>& splines) const {
    const PairValue<V> a = born(r, splines);
    const PairValue<V> b = twelve_six(r, splines);
    const PairValue<V> c = look_up(splines, table, r.squared);
    const auto inside = r.squared < range_squared;
    return {only_if(inside, a.energy + b.energy + c.energy + fused(linear, r.length(), constant)),
            only_if(inside, a.force + b.force + c.force - linear * r.inverse)};
  }
};

enum class VdwKernel : uint8_t { twelve_six, born, any };

/// `screened` is 1/r plus a short polynomial, which is the usual Ewald sum or reaction field.
/// `long_screened` has the few more terms that DL_POLY's default precision needs.
enum class CoulombKernel : uint8_t { none, screened, long_screened, any };

/// The energy of unit charges under every method: a / r + b / r^2 + c r + P(r^2). The polynomial
/// holds -erf(αr) / r to the precision of `Real`, and costs less than erfc and exp would.
template <class Real>
struct Coulomb {
  static constexpr unsigned short_terms = sizeof(Real) == 4 ? 13 : 22;
  static constexpr unsigned long_terms = sizeof(Real) == 4 ? 16 : 27;
  static constexpr unsigned most_terms = 48;
  using Polynomial = std::array<Real, most_terms>;

  Real range_squared = 0;
  Real scale = 0;  ///< takes r^2 to the polynomials' variable, from -1 to 1
  Real a = 0, b = 0, c = 0;
  unsigned terms = 0;
  Polynomial energy{}, force{};

  /// P alone.
  template <CoulombKernel Kernel, class V>
  [[nodiscard]] TERCET_INLINE PairValue<V> polynomials(V squared) const {
    const V x = fused(squared, V(scale), V(-1));
    constexpr unsigned fixed = Kernel == CoulombKernel::screened ? short_terms : long_terms;
    const unsigned last = (Kernel == CoulombKernel::any ? terms : fixed) - 1;
    PairValue<V> sum{V(energy[last]), V(force[last])};
    const auto add_term = [&](unsigned k) {
      sum = {fused(sum.energy, x, V(energy[k])), fused(sum.force, x, V(force[k]))};
    };
    if constexpr (Kernel != CoulombKernel::any) {
      TERCET_UNROLL
      for (unsigned k = fixed - 1; k > 0; --k) add_term(k - 1);
    } else {
      for (unsigned k = last; k > 0; --k) add_term(k - 1);
    }
    return sum;
  }

  template <CoulombKernel Kernel, class V>
  [[nodiscard]] TERCET_INLINE PairValue<V> at(const Distance<V>& r) const {
    const PairValue<V> sum = polynomials<Kernel>(r.squared);
    if constexpr (Kernel != CoulombKernel::any) {
      return {sum.energy + r.inverse, fused(r.inverse, r.inverse_squared, sum.force)};
    } else {
      const V first = V(a) * r.inverse;
      const V second = V(b) * r.inverse_squared;
      return {sum.energy + first + second + V(c) * r.length(),
              sum.force + (first + second + second) * r.inverse_squared - V(c) * r.inverse};
    }
  }
};

template <class Real>
struct PairForms {
  VdwKernel vdw_kernel{};
  CoulombKernel coulomb_kernel{};
  uint32_t types = 0;
  Real vdw_cutoff_squared = 0;
  /// Each at `first type * types + second type`.
  const TwelveSix<Real>* twelve_six = nullptr;
  const Born<Real>* born = nullptr;
  const AnyVdw<Real>* any = nullptr;
  Splines<Real> splines;
  Coulomb<Real> coulomb;

  template <template <class> class Vdw>
  [[nodiscard]] TERCET_INLINE const Vdw<Real>* coefficients() const {
    if constexpr (std::is_same_v<Vdw<Real>, TwelveSix<Real>>) {
      return twelve_six;
    } else if constexpr (std::is_same_v<Vdw<Real>, Born<Real>>) {
      return born;
    } else {
      return any;
    }
  }
};

/// The sums over pairs that a measured step needs.
template <class V>
struct PairSums {
  V vdw_energy, vdw_virial, coulomb_energy, coulomb_virial, xx, yy, zz, xy, xz, yz;

  TERCET_INLINE void add_stress(V force, const Vec3<V>& d) {
    const Vec3<V> f = force * d;
    xx = fused(f.x, d.x, xx);
    yy = fused(f.y, d.y, yy);
    zz = fused(f.z, d.z, zz);
    xy = fused(f.x, d.y, xy);
    xz = fused(f.x, d.z, xz);
    yz = fused(f.y, d.z, yz);
  }
};

/// One choice of kernel.
template <template <class> class VdwForm, CoulombKernel Charges, bool Measure>
struct PairKernel {
  template <class V>
  using Vdw = VdwForm<V>;
  static constexpr bool measures = Measure;

  template <class Real>
  TERCET_INLINE static const Vdw<Real>* coefficients(const PairForms<Real>& forms) {
    return forms.template coefficients<VdwForm>();
  }

  /// The force on the first atom is this times `d`, the vector to it from the second.
  template <class Real, class V, class Mask>
  TERCET_INLINE static V force(const PairForms<Real>& forms, const Vdw<V>& vdw, V charges,
                               const Vec3<V>& d, Mask allowed, PairSums<V>& sums) {
    const V total = force_at(forms, vdw, charges, squared_length(d), allowed, sums);
    if constexpr (Measure) sums.add_stress(total, d);
    return total;
  }

  /// Likewise from the squared distance alone, so it leaves the stress out of the sums.
  template <class Real, class V, class Mask>
  TERCET_INLINE static V force_at(const PairForms<Real>& forms, const Vdw<V>& vdw, V charges,
                                  V squared, Mask allowed, PairSums<V>& sums) {
    Distance<V> r{squared, V(0), V(0)};
    if constexpr (Charges == CoulombKernel::none && std::is_same_v<Vdw<V>, TwelveSix<V>>) {
      r.inverse_squared = V(1) / r.squared;
    } else {
      r.inverse = inverse_root(r.squared);
      r.inverse_squared = r.inverse * r.inverse;
    }
    const PairValue<V> contact = vdw(r, forms.splines);
    const auto in_contact = allowed && r.squared < V(forms.vdw_cutoff_squared);
    V total = only_if(in_contact, contact.force);
    if constexpr (Measure) {
      sums.vdw_energy = sums.vdw_energy + only_if(in_contact, contact.energy);
      sums.vdw_virial = fused(-total, r.squared, sums.vdw_virial);
    }
    if constexpr (Charges != CoulombKernel::none) {
      const PairValue<V> unit = forms.coulomb.template at<Charges>(r);
      const auto in_range = allowed && r.squared < V(forms.coulomb.range_squared);
      const V unit_force = only_if(in_range, unit.force);
      total = fused(charges, unit_force, total);
      if constexpr (Measure) {
        sums.coulomb_energy = fused(charges, only_if(in_range, unit.energy), sums.coulomb_energy);
        sums.coulomb_virial = fused(-charges * unit_force, r.squared, sums.coulomb_virial);
      }
    }
    return total;
  }
};

/// Calls `run` with the PairKernel that suits the forms.
template <class Real, class Run>
void with_pair_kernel(const PairForms<Real>& forms, bool measure, Run run) {
  const auto with_vdw = [&]<CoulombKernel Charges, bool Measure> {
    switch (forms.vdw_kernel) {
      case VdwKernel::twelve_six: return run(PairKernel<TwelveSix, Charges, Measure>{});
      case VdwKernel::born: return run(PairKernel<Born, Charges, Measure>{});
      case VdwKernel::any: {
        // Beside this form, the short polynomial saves too little for a kernel of its own.
        constexpr auto charges =
            Charges == CoulombKernel::screened ? CoulombKernel::long_screened : Charges;
        return run(PairKernel<AnyVdw, charges, Measure>{});
      }
    }
  };
  const auto with_charges = [&]<bool Measure> {
    switch (forms.coulomb_kernel) {
      case CoulombKernel::none: return with_vdw.template operator()<CoulombKernel::none, Measure>();
      case CoulombKernel::screened:
        return with_vdw.template operator()<CoulombKernel::screened, Measure>();
      case CoulombKernel::long_screened:
        return with_vdw.template operator()<CoulombKernel::long_screened, Measure>();
      case CoulombKernel::any: return run(PairKernel<AnyVdw, CoulombKernel::any, Measure>{});
    }
  };
  measure ? with_charges.template operator()<true>() : with_charges.template operator()<false>();
}

}  // namespace tercet::md
