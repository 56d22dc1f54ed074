#include "core/device/ranges.hpp"

#if TERCET_HAS_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

namespace tercet {

#if TERCET_HAS_NVTX
void push_range(const char* name) { nvtxRangePushA(name); }
void pop_range() { nvtxRangePop(); }
#else
void push_range(const char* /*name*/) {}
void pop_range() {}
#endif

}  // namespace tercet
