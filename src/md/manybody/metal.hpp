// Metals take two passes over each atom's neighbours: one for its density ρ and the slope F'(ρ) of
// its embedding energy, and one for its force, which needs its neighbours' slopes too.
#pragma once

#include "md/forces/force_sum.hpp"
#include "md/manybody/hermite.hpp"
#include "md/neighbors/atom_list.hpp"

namespace tercet::md {

/// t^2 (c0 + c1 t + ... + c4 t^4), with t = r - end. Finnis and Sinclair's functions are such.
template <class Real>
struct alignas(16) Parabolic {
  Real end;
  std::array<Real, 5> c;

  [[nodiscard]] TERCET_INLINE PairValue<Real> operator()(Real squared) const {
    const Real inverse = inverse_root(squared);
    const Real t = fused(squared, inverse, -end);
    Real value = c[4];
    Real slope = 0;
    TERCET_UNROLL
    for (std::size_t k = 4; k > 0; --k) {
      slope = fused(slope, t, value);
      value = fused(value, t, c[k - 1]);
    }
    return {t * t * value, -t * inverse * fused(t, slope, 2 * value)};
  }
};

/// A multiple of a spline or a polynomial, within a range. Tables count from 1.
template <class Real>
struct alignas(16) Radial {
  Real table = 0, weight = 0, range_squared = 0;
  Real least_squared = 0;  ///< where a table begins
};

/// As an atom of one type sees one of another.
template <class Real>
struct MetalKind {
  Radial<Real> energy, density_here, density_there;
};

struct EmbeddingKind {
  Hermite table;
  /// What lies beyond the cutoff, for one atom and times the volume. The density's `virial` is the
  /// sum of r dρ/dr.
  Contribution density_tail, pair_tail;
};

enum class EmbeddingForm : uint8_t { root, table, table_by_root };

/// One band of a metal. Only the first has pair energies.
template <class Real>
struct MetalBand {
  uint32_t types = 0;
  Real range_squared = 0;
  const MetalKind<Real>* kinds = nullptr;  ///< at `own type * types + other type`
  Splines<Real> splines;
  const Parabolic<Real>* polynomials = nullptr;  ///< in place of splines
  EmbeddingForm form{};
  double density_unit = 1;  ///< keeps densities of any scale within FP32
  const EmbeddingKind* embeddings = nullptr;

  [[nodiscard]] TERCET_INLINE PairValue<Real> at(const Radial<Real>& radial, Real squared) const {
    if (!(squared < radial.range_squared)) return {0, 0};
    const PairValue<Real> unit = polynomials != nullptr
                                     ? polynomials[static_cast<uint32_t>(radial.table) - 1](squared)
                                     : splines(radial.table, squared);
    return {radial.weight * unit.energy, radial.weight * unit.force};
  }
};

template <class Real>
struct MetalWork {
  MetalBand<Real> band;
  AtomList list;
  const Slot<Real>* slots;
  const uint16_t* types;
  Slot<Real>* embedded;  ///< the slots again, with F' in place of the charge
  ForceSum<Real> sum;

  /// Calls `visit(kind, arm, squared distance, neighbour)` for the pairs within range.
  template <class Visit>
  TERCET_INLINE void for_each_pair(const State& state, const Slot<Real>* from, uint32_t slot,
                                   Visit visit) const {
    const Surroundings<Real> around(state, list, from[slot], slot);
    const MetalKind<Real>* kinds = band.kinds + types[slot] * band.types;
    // Loading a few neighbours at once hides the wait for them.
    constexpr uint32_t ahead = 4;
    for (uint32_t first = 0; first < around.count(); first += ahead) {
      std::array<uint32_t, ahead> entries;
      std::array<Slot<Real>, ahead> others;
      TERCET_UNROLL
      for (uint32_t k = 0; k < ahead; ++k)
        entries[k] = first + k < around.count() ? around.entry(first + k) : AtomList::unpaired;
      TERCET_UNROLL
      for (uint32_t k = 0; k < ahead; ++k) others[k] = from[entries[k] & AtomList::slot_bits];
      TERCET_UNROLL
      for (uint32_t k = 0; k < ahead; ++k) {
        const Vec3<Real> arm = around.arm(others[k]);
        const Real squared = dot(arm, arm);
        if (squared < band.range_squared && entries[k] < AtomList::unpaired)
          visit(kinds[band.types > 1 ? types[entries[k]] : 0], arm, squared, others[k]);
      }
    }
  }
};

/// F(ρ), and false if the density is too low to have one. Past its table, F keeps its last value.
TERCET_INLINE bool embed(EmbeddingForm form, const Hermite& table, Dual1 density, Dual1& energy) {
  energy = 0;
  if (form == EmbeddingForm::root) {
    if (density.value > 0) energy = -sqrt(density);
    return !(density.value < 0);
  }
  if (table.count == 0) return true;
  Dual1 x = density;
  if (form == EmbeddingForm::table_by_root) x = density.value > 0 ? sqrt(density) : 0;
  energy = x.value < table.last ? table(x) : table.knots[table.count - 1].value;
  return !(x.value < table.first - (table.last - table.first) / table.count);
}

template <class Real>
TERCET_INLINE Tally metal_density(const State& state, const MetalWork<Real>& work, uint32_t slot) {
  const MetalBand<Real>& band = work.band;
  Real sum = 0;
  bool too_near = false;
  work.for_each_pair(state, work.slots, slot,
                     [&](const MetalKind<Real>& kind, Vec3<Real> /*arm*/, Real squared,
                         const Slot<Real>& /*other*/) {
                       const Radial<Real> radial = kind.density_here;
                       too_near = too_near || squared < radial.least_squared;
                       sum += band.at(radial, squared).energy;
                     });
  if (too_near) state.report(Fault::metal_distance, work.sum.atom_of[slot]);

  const EmbeddingKind& kind = band.embeddings[work.types[slot]];
  const double per_volume = 1 / state.cell().volume;
  const double density = band.density_unit * sum + per_volume * kind.density_tail.energy;
  Dual1 energy;
  if (!embed(band.form, kind.table, Dual1::variable(density), energy))
    state.report(Fault::metal_density, work.sum.atom_of[slot]);
  Slot<Real> own = work.slots[slot];
  own.charge = static_cast<Real>(energy.slope[0] * band.density_unit);
  work.embedded[slot] = own;
  const double virial = energy.slope[0] * kind.density_tail.virial + kind.pair_tail.virial;
  return {energy.value + per_volume * kind.pair_tail.energy,
          scalar_matrix(-per_volume * virial / 3)};
}

/// The atom takes its own force, and half of each pair's energy and stress.
template <class Real>
TERCET_INLINE Tally metal_force(const State& state, const MetalWork<Real>& work, uint32_t slot) {
  const MetalBand<Real>& band = work.band;
  const Real own_slope = work.embedded[slot].charge;
  Vec3<Real> force{};
  Real energy = 0;
  Mat3<Real> stress{};
  work.for_each_pair(
      state, work.embedded, slot,
      [&](const MetalKind<Real>& kind, Vec3<Real> arm, Real squared, const Slot<Real>& other) {
        const PairValue<Real> pair = band.at(kind.energy, squared);
        const Real here = band.at(kind.density_here, squared).force;
        const Real there = band.types > 1 ? band.at(kind.density_there, squared).force : here;
        const Vec3<Real> push =
            fused(own_slope, here, fused(other.charge, there, pair.force)) * arm;
        force = force - push;
        energy += pair.energy;
        stress = {fused(arm.x, push, stress.x), fused(arm.y, push, stress.y),
                  fused(arm.z, push, stress.z)};
      });
  work.sum.add_at_slot(state, slot, force);
  return {0.5 * energy, 0.5 * stress.template as<double>()};
}

}  // namespace tercet::md
