#pragma once

#include <algorithm>

#include "core/device/memory.hpp"

namespace tercet::md {

/// Unlike `Memory::share`, the copy outlives the array.
template <class T>
const T* copy_to(Memory& memory, const std::vector<T>& array) {
  T* copy = memory.allocate<T>(std::max<std::size_t>(array.size(), 1));
  memory.copy(copy, array.data(), array.size());
  return copy;
}

}  // namespace tercet::md
