#pragma once

#include <nanobind/nanobind.h>

#include <string_view>

#include "core/io/encoding.hpp"

namespace tercet::python {

namespace nb = nanobind;

/// Users' names and paths need not be UTF-8.
inline nb::str text_of(std::string_view text) {
  const std::string letters = as_utf8(text);
  return nb::str(letters.data(), letters.size());
}

void bind_command(nb::module_& module);
void bind_calculator(nb::module_& module);

}  // namespace tercet::python
