#pragma once

#include "core/device/portable.hpp"

namespace tercet {

/// A run of entries in one of a model's arrays.
struct Slice {
  uint32_t first = 0;
  uint32_t count = 0;
};

}  // namespace tercet
