#pragma once

#include "core/io/summary.hpp"
#include "md/matrix.hpp"

namespace tercet::md {

inline Json json_of(const Mat3d& matrix) {
  return {tercet::json_of(matrix.x), tercet::json_of(matrix.y), tercet::json_of(matrix.z)};
}

}  // namespace tercet::md
