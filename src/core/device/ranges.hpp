// NVTX ranges, which Nsight's tools show. Without such a tool they do nothing.
#pragma once

namespace tercet {

void push_range(const char* name);
void pop_range();

}  // namespace tercet
