#pragma once

#include "md/forces/force_sum.hpp"
#include "md/neighbors/build_list.hpp"

namespace tercet::md {

template <class Real>
struct PairWork {
  State state;
  PairList<Real> list;
  PairForms<Real> forms;
  ForceSum<Real> sum;
  Slice clusters;
  bool stress_only = false;  ///< a tally may leave out the energies
  Layers layers{};
};

TERCET_INLINE PairTally tally_of(const PairSums<double>& s) {
  return {{s.vdw_energy, s.vdw_virial},
          {s.coulomb_energy, s.coulomb_virial},
          {{s.xx, s.xy, s.xz}, {s.xy, s.yy, s.yz}, {s.xz, s.yz, s.zz}}};
}

template <class V, class Convert>
TERCET_INLINE PairSums<double> converted(const PairSums<V>& s, Convert convert) {
  return {convert(s.vdw_energy),
          convert(s.vdw_virial),
          convert(s.coulomb_energy),
          convert(s.coulomb_virial),
          convert(s.xx),
          convert(s.yy),
          convert(s.zz),
          convert(s.xy),
          convert(s.xz),
          convert(s.yz)};
}

/// Adds the forces of the pairs that some clusters list, and if asked leaves each cluster's tally
/// in the list.
template <class Executor, class Real>
class PairForces;

template <class Real>
class PairForces<CpuExecutor, Real> {
 public:
  explicit PairForces(const Tuning& /*tuning*/) {}
  void operator()(CpuExecutor& executor, const PairWork<Real>& work, bool measure);

 private:
  /// Each thread's forces, by slot. The fourth number makes one fill a vector.
  std::vector<std::vector<std::array<Real, 4>>> buffers_;
  std::vector<uint8_t> has_vdw_;  ///< by type
};

template <class Real>
class PairForces<GpuExecutor, Real> {
 public:
  explicit PairForces(const Tuning& tuning) : threads_(tuning.pair_threads) {}
  void operator()(GpuExecutor& executor, const PairWork<Real>& work, bool measure);

 private:
  unsigned threads_;  ///< in a block
};

}  // namespace tercet::md
