#pragma once

#include "md/neighbors/layers.hpp"

namespace tercet {
class CpuExecutor;
class GpuExecutor;
}  // namespace tercet

namespace tercet::md {

/// Lists the neighbours of every cluster, once the slots are sorted.
template <class Real>
void build_list(CpuExecutor& executor, const State& state, const PairList<Real>& list);

template <class Real>
void build_list(GpuExecutor& executor, const State& state, const PairList<Real>& list,
                const Layers& layers);

}  // namespace tercet::md
